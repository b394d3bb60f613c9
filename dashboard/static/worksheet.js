// What a lesson in a file prints as: its questions with their pictures, and then the answers apart.
import {$, element} from "dom.js"
import {words} from "formulas.js"
import {pictureAddress} from "save.js"

const REST = 700 // milliseconds with nothing touched, before another picture is drawn

export function offerWorksheet(title, steps) {
  const item = (step) => element("li", {}, element("p", {}, ...words(step.words)), ...(step.chart ? [step.image = element("img", {alt: step.chart.spec.title})] : []))
  const part = (heading, parity) => element("section", {},
    element("h1", {}, heading), element("ol", {}, ...steps.filter((_, i) => i % 2 === parity).map(item)))
  document.body.classList.add("printable")
  document.body.append(element("div", {id: "worksheet"}, part(title, 0), part(`${title}: answers`, 1)))

  // Printing cannot wait for them, so they are drawn beforehand, while the reader reads.
  let touched = performance.now(), wanted = false
  for (const name of ["input", "keydown", "pointerdown"]) addEventListener(name, () => touched = performance.now(), true)
  const drawn = (async () => {
    for (const {chart, image} of steps.filter(({chart}) => chart)) {
      while (!wanted && performance.now() < touched + REST) await new Promise((resolve) => setTimeout(resolve, 100))
      image.src = await pictureAddress(chart, chart.spec.y.marks.length ? 700 : 560)
    }
    await Promise.all([...document.querySelectorAll("#worksheet .formula")].map(({ready}) => ready))
    $("#worksheet").dataset.ready = ""
  })()
  const printed = async (event) => {
    event.preventDefault()
    wanted = true
    await drawn
    print()
  }
  $("#print").onclick = printed
  addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && event.key === "p" && printed(event))
  $("#print").hidden = $("#index").hidden = false
}
