// Lays the cards out on the page's grid, and draws those of code.
import {Chart} from "chart.js"
import {element, setChildren, setText} from "dom.js"
import {Table} from "table.js"

class Code {
  title = element("h2")
  library = element("select", {ariaLabel: "Library", onchange: () => this.#show()})
  copy = element("button", {onclick: () => this.#copy()}, "Copy")
  text = element("pre", {tabIndex: 0})
  node = element("section", {className: "card code"}, element("div", {}, this.title, this.library, this.copy), this.text)

  update(name, view) {
    const {title, snippets} = view.get(`card/${name}`)
    const libraries = Object.keys(snippets), chosen = this.library.value
    if (String(libraries) !== String(Object.keys(this.snippets ?? {})))
      this.library.replaceChildren(...libraries.map((key) => element("option", {selected: key === chosen}, key)))
    this.snippets = snippets
    setText(this.title, title)
    this.#show()
  }

  #show() {
    setText(this.text, this.snippets[this.library.value])
    setText(this.copy, "Copy")
  }

  #copy() {
    // The newer clipboard API is missing on plain http, which is how a classroom is served.
    getSelection().selectAllChildren(this.text)
    setText(this.copy, document.execCommand("copy") ? "Copied" : "Selected: press Ctrl+C")
  }
}

const KINDS = {Chart, Table, Code}

export class Cards {
  #made = new Map()

  constructor(stage, extras, controls, send) {
    Object.assign(this, {stage, extras, controls, send})
  }

  async update(view, changed, layout) {
    const {areas, columns, rows, cards, extras} = layout, names = [...cards, ...extras]
    const kindOf = (name) => KINDS[view.get(`card/${name}`).kind]
    for (const [name, card] of this.#made) {
      if (names.includes(name) && card instanceof kindOf(name) && !("page" in changed)) continue
      card.remove?.()
      this.#made.delete(name)
    }
    for (const name of names) if (!this.#made.has(name)) this.#made.set(name, new (kindOf(name))(this))
    if (layout !== this.layout) {
      this.layout = layout
      const tracks = (sizes) => sizes.replace(/[\d.]+fr/g, "minmax(0, $&)")
      Object.assign(this.stage.style, {
        gridTemplateAreas: areas.map((row) => `"${row}"`).join(" "),
        gridTemplateColumns: tracks(columns),
        gridTemplateRows: tracks(rows),
      })
    }
    for (const name of names) {
      const {node} = this.#made.get(name), area = cards.includes(name) ? name : ""
      if (node.dataset.card !== name) node.dataset.card = name
      node.style.gridArea = area
      node.classList.toggle("subject", view.get("lesson")?.plot === name)
    }
    setChildren(this.stage, cards.map((name) => this.#made.get(name).node))
    setChildren(this.extras, extras.map((name) => this.#made.get(name).node))
    await Promise.all(names.map((name) => this.#made.get(name).update(name, view, changed)))
  }

  restyle() {
    for (const card of this.#made.values()) card.restyle?.()
  }

  /** Read out every chart that shares its x axis with `source`; hide the readouts if x is null. */
  point(source, x) {
    const key = JSON.stringify(source.spec.x)
    for (const card of this.#made.values())
      card.readOut?.(JSON.stringify(card.spec?.x) === key ? x : null)
  }
}
