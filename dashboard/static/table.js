// A table's card. Its cells hold text, small pictures, or controls. See cells.py.
import {element, setChildren, setText, svg, swatch} from "dom.js"

const percent = (share) => `${100 * share}%`

const PICTURES = {
  Prose: ({text}) => element("p", {}, text),
  Interval: ({low, centre, high, null: none}) => svg("svg", {class: "interval"},
    svg("line", {class: "null", x1: percent(none), x2: percent(none), y1: "0", y2: "100%"}),
    svg("line", {x1: percent(low), x2: percent(high), y1: "50%", y2: "50%"}),
    svg("circle", {cx: percent(centre), cy: "50%", r: 3.5})),
  Ruler: ({marks}) => svg("svg", {class: "ruler"}, ...marks.map(([at, text]) => svg("text", {x: percent(at), y: "80%"}, text))),
  Sketch: ({x, y, ink: [color]}) => svg("svg", {class: "sketch", viewBox: "0 -0.05 1 1.1", preserveAspectRatio: "none"},
    svg("polygon", {points: `${x[0]},1 ${x.map((at, i) => `${at},${1 - y[i]}`).join(" ")} ${x.at(-1)},1`, fill: color, stroke: color})),
}

export class Table {
  title = element("h2")
  notes = element("div", {className: "notes"})
  head = element("thead")
  body = element("tbody")
  node = element("section", {className: "card table"},
    this.title, this.notes, element("div", {className: "rows", tabIndex: 0}, element("table", {}, this.head, this.body)))
  /** By cell, what it shows. */
  #shown = new WeakMap()

  constructor(cards) {
    this.controls = cards.controls
  }

  update(name, view, changed) {
    if (!this.head.rows.length || `card/${name}` in changed || "controls" in changed) this.#describe(view.get(`card/${name}`))
    for (const box of this.body.querySelectorAll("[type=checkbox]")) box.closest("tr").classList.toggle("unticked", !box.checked)
  }

  #describe({title, notes, head, rows, inks}) {
    setText(this.title, title)
    if (notes.length || this.notes.firstChild) this.notes.replaceChildren(...notes.map((text) => element("p", {}, text)))
    this.#fill(this.head, [head], [], (j, cell) => cell ? ["th", "col"] : ["td"])
    head.forEach((_, j) => this.head.rows[0].cells[j].classList.toggle("over-prose", rows.at(-1)?.[j]?.kind === "Prose"))
    this.#fill(this.body, rows, inks, (j, cell) => j || !cell ? ["td"] : ["th", "row"])
    this.head.classList.toggle("blank", !head.some(Boolean))
    this.body.parentNode.classList.toggle("slotted", Boolean(this.body.querySelector(".Slot")))
    this.node.lastChild.classList.toggle("with-chips", Boolean(this.body.querySelector(".chips")))
  }

  /** In place, so that a control in a cell keeps the focus, and the table its scroll. */
  #fill(section, rows, inks, tagOf) {
    while (section.rows.length > rows.length) section.deleteRow(-1)
    const lines = [...section.rows]
    rows.forEach((cells, i) => {
      const line = lines[i] ?? section.appendChild(element("tr"))
      line.classList.remove("unticked")
      setChildren(line, cells.map((cell, j) => {
        const [tag, scope] = tagOf(j, cell), old = line.children[j]
        const node = old?.localName === tag ? old : element(tag, scope && {scope})
        this.#show(node, cell, j ? null : inks[i])
        return node
      }))
    })
  }

  #show(node, cell, ink) {
    const key = JSON.stringify([cell, ink]), control = cell.kind === "Slot" && this.controls.node(cell.name)
    if (control ? node.firstChild === control : this.#shown.get(node) === key) return
    this.#shown.set(node, key)
    node.className = cell.kind ?? ""
    node.replaceChildren(...(ink ? [swatch(ink)] : []), control || (cell.kind ? PICTURES[cell.kind]?.(cell) ?? "" : cell))
  }
}
