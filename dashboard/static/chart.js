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
  drawn = []
  inSight = true
  #watcher = new IntersectionObserver((sightings) => {
    this.inSight = sightings.at(-1).isIntersecting
    if (this.inSight) this.#draw()
  }, {rootMargin: "-20px"})

  constructor(cards) {
    this.cards = cards
    this.#watcher.observe(this.node)
  }

  async update(name, view) {
    const before = this.spec, spec = this.spec = view.get(`card/${name}`), json = view.get(`figure/${name}`)
    this.name = name
    this.menu.lastChild.hidden = this.menu.lastChild.disabled = !view.get("draws") // Safari shows hidden options
    if (spec !== before) this.#describe()
    this.data = spec.layers.map(({kind, columns, text}, i) => ({
      ...Object.fromEntries(columns.map((column) => [column, view.get(`data/${name}/${i}/${column}`)])),
      ...(kind === "labels" && {text}),
    }))
    this.readOut(null)
    if (json !== this.json) {
      this.figure?.remove()
      this.figure = null
      this.json = json
      this.figure = await Figure.mount(json, this.canvas, (event) => this.#heard(event))
      this.restyle()
    } else if (!this.inSight) return // it catches up when it comes into view
    this.#draw()
  }

  #draw() {
    if (!this.figure) return
    if (this.figure.layers !== this.spec.layers && this.figure.setLayers(this.spec.layers)) this.drawn = []
    this.figure.setAxes(this.spec)
    this.data.forEach((data, i) => {
      const same = (name) => name === "text" ? String(data.text) === String(this.drawn[i].text) : data[name] === this.drawn[i][name]
      if (!this.drawn[i] || !Object.keys(data).every(same)) this.figure.setData(i, data)
    })
    this.drawn = this.data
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
    this.node.classList.toggle("square", Boolean(aspect))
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
    this.#watcher.disconnect()
    this.figure?.remove()
    this.figure = null
  }
}
