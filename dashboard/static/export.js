// The dialog that writes the picture as one file. The server does it a slice at a time, for as long as it is asked.
import {$, element, setText} from "dom.js"
import {save} from "save.js"

const MOST_SLIDERS = 3

export class ExportDialog {
  node = $("#exporting")
  #running = false

  constructor(view, send) {
    Object.assign(this, {view, send})
    $("#export").onclick = () => this.#open()
    this.node.onchange = () => this.#limit()
    this.node.onclose = () => { if (this.#running) send({export: "stop"}); this.#run(false) }
    $("#exporting [name=write]").onclick = () => this.#start()
  }

  get #boxes() {
    return [...this.node.querySelectorAll("[type=checkbox]")]
  }

  #open() {
    const {view} = this, {cards, extras} = view.get("layouts")
    const sliders = view.get("controls").map((name) => view.get(`control/${name}`)).filter(({stops}) => stops)
    $("#exporting .sliders").replaceChildren(...sliders.map(({name, label}, i) =>
      element("label", {}, element("input", {type: "checkbox", value: name, checked: !i}), ` ${label}`)))
    const charts = [...cards, ...extras].filter((name) => view.get(`card/${name}`).kind === "Chart")
    $("#exporting select").replaceChildren(element("option", {value: ""}, "The whole page"),
      ...charts.map((value) => element("option", {value}, `For a slide: ${view.get(`card/${value}`).title} (embed=${value})`)))
    $("#exporting .warning").hidden = !view.get("private")
    setText($("#exporting [role=status]"), "")
    this.node.showModal()
  }

  #limit() {
    const full = this.#boxes.filter((box) => box.checked).length >= MOST_SLIDERS
    for (const box of this.#boxes) box.disabled = full && !box.checked
  }

  #start() {
    const sliders = this.#boxes.filter((box) => box.checked).map((box) => box.value), plot = $("#exporting select").value
    this.#run(true)
    setText($("#exporting [role=status]"), "")
    this.send({export: {sliders, embed: plot && [plot, ...sliders].join(), told: !$("#exporting .warning").hidden}})
  }

  #run(running) {
    this.#running = $("#exporting [name=write]").disabled = running
    Object.assign($("#exporting progress"), {hidden: !running, value: 0})
  }

  async heard({share, fault, note, ...file}) {
    if (!this.#running) return
    if (share !== undefined) {
      $("#exporting progress").value = share
      return this.send({export: "more"})
    }
    this.#run(false)
    setText($("#exporting [role=status]"), fault ?? note ?? "The connection was lost. Try again.")
    if (file.text) await save(file)
  }
}
