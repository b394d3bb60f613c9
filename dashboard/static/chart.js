// A chart's card: its title, its legend, the figure, and the values under the pointer.
import {element, setText, swatch} from "dom.js"
import {Figure} from "figure.js"

const figures = (value, digits = 4) => String(Number(value.toPrecision(digits))).replace("-", "−")

/** Enough digits to tell apart points of an axis that is narrow for its size. */
const digitsOn = ({low, high, log}, value) => log ? 3 : Math.min(16, 3 + Math.max(0, Math.ceil(Math.log10(Math.abs(value) / (high - low)))))

function interpolate({x, y}, at, log) {
  const i = x.findIndex((value) => value >= at)
  if (i < 1) return NaN
  const share = (at - x[i - 1]) / (x[i] - x[i - 1])
  return log ? y[i - 1] * (y[i] / y[i - 1]) ** share : y[i - 1] + share * (y[i] - y[i - 1])
}

/** In a closed menu, an arrow or a letter would choose the next entry, and so save a file. */
function openInstead(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !/^(Arrow|Home|End|\S$)/.test(event.key)) return
  event.preventDefault()
  event.target.showPicker?.()
}

export class Chart {
  title = element("h2")
  legend = element("div", {className: "legend"})
  canvas = element("div", {className: "canvas", role: "img"})
  readout = element("div", {className: "readout", hidden: true})
  menu = element("select", {className: "save", title: "Download", onchange: () => this.#download(), onkeydown: openInstead},
    ...Object.entries({"": "↓", png: "Picture (PNG)", svg: "Picture (SVG)", csv: "Its numbers (CSV)", draws: "The draws (CSV)"})
      .map(([value, text]) => element("option", {value, hidden: !value}, text)))
  node = element("section", {className: "card chart"},
    this.title, this.menu, this.legend, element("div", {className: "frame"}, this.canvas, this.readout))
  data = []

  constructor(cards) {
    this.cards = cards
  }

  async update(name, view, changed) {
    const remount = !this.figure || `figure/${name}` in changed, before = this.spec
    const spec = this.spec = view.get(`card/${name}`)
    this.name = name
    this.menu.lastChild.hidden = this.menu.lastChild.disabled = !view.get("draws") // Safari shows hidden options
    if (spec !== before) this.#describe()
    if (remount) {
      this.remove()
      this.figure = await Figure.mount(view.get(`figure/${name}`), this.canvas, (event) => this.#heard(event))
      this.restyle()
    }
    const fresh = (remount || spec !== before) && this.figure.setLayers(spec.layers)
    this.figure.setAxes(spec)
    spec.layers.forEach(({kind, columns, text}, i) => {
      const keys = columns.map((column) => `data/${name}/${i}/${column}`)
      if (!fresh && !keys.some((key) => key in changed) && String(text) === String(before.layers[i].text)) return
      this.data[i] = Object.fromEntries(columns.map((column, j) => [column, view.get(keys[j])]))
      if (kind === "labels") this.data[i].text = text
      this.figure.setData(i, this.data[i])
    })
    this.readOut(null)
  }

  #download() {
    this.cards.send({download: this.name, format: this.menu.value})
    this.menu.value = ""
  }

  #describe() {
    const {title, layers, aspect, legend, columns, x, y} = this.spec
    this.legend.hidden = !legend
    this.menu.ariaLabel = `Download: ${title}`
    setText(this.title, title)
    this.canvas.ariaLabel = x.label ? `${title}: ${y.label} against ${x.label}` : title
    this.canvas.classList.toggle("fixed", Boolean(aspect))
    this.canvas.style.setProperty("--aspect", aspect)
    const longest = (texts) => Math.max(0, ...texts.map((text) => text.length))
    this.node.classList.toggle("named-rows", y.marks.length > 0)
    this.node.style.setProperty("--rows", y.marks.length)
    this.node.style.setProperty("--letters", columns.reduce((sum, texts) => sum + 2 + longest(texts), longest(y.marks.map(([, text]) => text))))
    const entries = layers.filter((layer) => legend && layer.label), key = JSON.stringify(entries)
    if (key === this.legendKey) return
    this.legendKey = key
    this.legend.replaceChildren(...entries.map(({ink, kind, alpha, size, label}) => element("span", {}, swatch(ink, kind, alpha, size), label)))
  }

  #heard({event_name, x, geometry, final}) {
    const axis = this.spec.x
    if (event_name !== "selectiongeometry") return this.cards.point(this, x >= axis.low && x <= axis.high && event_name === "mousemove" ? x : null)
    if (!final) return
    const ends = [geometry.x0, geometry.x1].sort((a, b) => a - b).map((end) => figures(end, digitsOn(axis, end)))
    this.cards.send({set: Object.fromEntries(this.spec.brush.map((name, i) => [name, ends[i]]))})
  }

  readOut(at) {
    const lines = at === null || !this.figure ? [] : this.spec.layers.flatMap(({kind, label, ink}, i) => {
      const {low, high, log} = this.spec.y, value = kind === "curve" && label ? interpolate(this.data[i], at, log) : NaN
      if (Number.isNaN(value)) return []
      const shown = value > high ? `> ${figures(high)}` : value < low ? `< ${figures(low)}` : figures(value, digitsOn(this.spec.y, value))
      return element("span", {}, swatch(ink), `${label}: ${shown}`)
    })
    this.readout.hidden = !lines.length
    if (!lines.length) return
    const {left, top, height, middle} = this.figure.locate(at), {x} = this.spec
    Object.assign(this.readout.style, {left: `${left}px`, top: `${top}px`, height: `${height}px`})
    this.readout.classList.toggle("leftward", left > middle)
    this.readout.replaceChildren(element("div", {role: "tooltip"}, `${x.label.split(",")[0]} = ${figures(at, digitsOn(x, at))}`, ...lines))
  }

  restyle() {
    this.figure?.restyle(this.node)
  }

  remove() {
    this.figure?.remove()
    this.figure = null
  }
}
