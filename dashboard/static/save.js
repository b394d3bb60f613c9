// Hands the visitor a file that the server described, drawing it first if it is a picture.
import {element} from "dom.js"
import {Figure} from "figure.js"

/** On white, with its title and legend inside the figure, so that it stands alone in a slide or a paper. */
async function picture({figure: json, format}, chart) {
  const {spec, data} = chart, holder = document.body.appendChild(element("div", {className: "export"}))
  holder.style.aspectRatio = spec.aspect ?? 1.6
  const figure = await Figure.mount(json, holder)
  try {
    const [legend] = figure.plot.above
    figure.plot.title.text = spec.title
    figure.restyle(holder)
    figure.setAxes(spec)
    spec.layers.forEach(({label}, i) => {
      figure.setData(i, data[i])
      legend.items[i].setv({label: {value: label}, visible: Boolean(label)})
    })
    return await figure.toBlob(format)
  } finally {
    figure.remove()
    holder.remove()
  }
}

export async function save(file, chart) {
  const blob = file.figure ? await picture(file, chart) : new Blob([file.text], {type: "text/csv"})
  const link = element("a", {href: URL.createObjectURL(blob), download: file.name})
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}
