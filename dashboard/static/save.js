// Hands the visitor a file that the server described, drawing its pictures first.
import {element} from "dom.js"
import {Figure} from "figure.js"

const CAPTION_LINE = 16 // pixels
const ROW = 24, MARGINS = 150 // pixels, in a chart of named rows

/** On white, with its title and legend inside the figure, so that it stands alone in a slide or a paper. */
async function picture({figure: json, spec, data, caption}, format, width = 900) {
  const holder = document.body.appendChild(element("div", {className: "export"}))
  holder.style.width = `${width}px`
  const height = spec.y.marks.length ? MARGINS + ROW * spec.y.marks.length : width / (spec.aspect ?? 1.6)
  holder.style.height = `${Math.round(height + CAPTION_LINE * caption.length)}px`
  const figure = await Figure.mount(json, holder)
  try {
    figure.restyle(holder)
    figure.setLayers(spec.layers)
    figure.setAxes(spec)
    figure.describe(spec.title, caption)
    spec.layers.forEach(({kind, text}, i) => {
      const columns = Object.entries(data[i]).map(([name, values]) => [name, Float64Array.from(values, (value) => value ?? NaN)])
      figure.setData(i, Object.fromEntries(kind === "labels" ? [...columns, ["text", text]] : columns))
    })
    return await figure.toBlob(format)
  } finally {
    figure.remove()
    holder.remove()
  }
}

export const pictureAddress = async (chart, width) => `data:image/svg+xml,${encodeURIComponent(await (await picture(chart, "svg", width)).text())}`

/** Its pictures go inside it, so that it needs no script and no network. */
async function report({html, charts}) {
  const page = new DOMParser().parseFromString(html, "text/html")
  for (const [i, chart] of charts.entries()) page.images[i].src = await pictureAddress(chart)
  return new Blob(["<!DOCTYPE html>", page.documentElement.outerHTML], {type: "text/html"})
}

export async function save(file) {
  const blob = file.html ? await report(file) : file.chart ? await picture(file.chart, file.format) : new Blob([file.text], {type: "application/octet-stream"})
  const link = element("a", {href: URL.createObjectURL(blob), download: file.name})
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}
