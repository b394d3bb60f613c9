// The bar that shows a lesson's step, and the keys of a presenter's clicker.
import {$, element, setText} from "dom.js"
import {words} from "formulas.js"

export class LessonBar {
  #shown = {}

  /** `enter` sends what has been typed. */
  constructor(send, enter) {
    $("#teach").onclick = () => send({lesson: this.step ? "close" : "next"})
    for (const button of document.querySelectorAll("#lesson button[value]")) button.onclick = () => send({lesson: button.value})
    $("#lesson select").onchange = ({target}) => send({lesson: "start", name: target.value})
    // Outside lessons and presentations, these keys scroll as usual.
    addEventListener("keydown", (event) => {
      const way = {PageDown: "next", PageUp: "previous"}[event.key]
      if (!way || event.ctrlKey || event.defaultPrevented || !(this.step || $(".present"))) return
      event.preventDefault()
      enter()
      send({lesson: way})
    })
  }

  show(step) {
    const turned = step && step.place !== this.step?.place
    this.step = step
    $("#lesson").hidden = !step
    document.body.classList.toggle("in-lesson", Boolean(step))
    $("#teach").ariaPressed = Boolean(step)
    if (!step) return
    setText($("#lesson strong"), step.heading)
    if (this.#isNew("words", step.words)) $("#lesson p > span").replaceChildren(...words(step.words))
    $("#lesson [value=previous]").disabled = step.first
    $("#lesson [value=next]").disabled = step.last
    const menu = $("#lesson select")
    menu.hidden = !step.titles || !step.first
    if (this.#isNew("titles", step.titles))
      menu.replaceChildren(...(step.titles ?? []).map(([value, title]) => element("option", {value}, title)))
    menu.value = step.name
    if (turned) scrollTo(0, 0)
  }

  #isNew(name, value) {
    const before = this.#shown[name]
    return before !== (this.#shown[name] = JSON.stringify(value))
  }
}
