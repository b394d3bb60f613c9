// One Bokeh figure, as HoloViews rendered it: mounted once, then only fed data and restyled.
// No other script touches BokehJS views, whose members may change between minor versions.
import {DASHES, TEXT_INK} from "dom.js"

/** Once Bokeh's MathJax bundle is in. */
export const tex2svg = (latex) => Bokeh.require("models/text/mathjax/index").tex2svg(latex, {display: false}).querySelector("svg")

/** Put an axis's ticks at these places, with these texts. A change lays the whole figure out again. */
function mark(axis, marks) {
  if (JSON.stringify([...axis.major_label_overrides]) === JSON.stringify(marks)) return
  axis.ticker.ticks = marks.map(([place]) => place)
  axis.major_label_overrides = new Map(marks)
}

/** BokehJS's own `clone` fails on glyphs. */
function copy(model, changes = {}) {
  const set = [...model].filter(({dirty, syncable}) => dirty && syncable).map((property) => [property.attr, property.get_value()])
  return new model.constructor({...Object.fromEntries(set), ...changes})
}

function emptyLike({constructor: Renderer, glyph, data_source}) {
  const data = Object.fromEntries(data_source.columns().map((name) => [name, []]))
  // Nothing is ever selected or muted, and each spare glyph takes time.
  return new Renderer({glyph: copy(glyph), data_source: copy(data_source, {data, selected: copy(data_source.selected)}),
    selection_glyph: null, nonselection_glyph: null, muted_glyph: null})
}

export class Figure {
  static async mount(json, container, listener) {
    return new Figure((await Bokeh.embed.embed_item(JSON.parse(json), container)).roots[0], listener)
  }

  constructor(view, listener) {
    Object.assign(this, {view, plot: view.model})
    if (listener) for (const name of ["mousemove", "mouseleave", "selectiongeometry"]) this.plot.on_event(name, listener)
    // Under a finger, a drag has to scroll the page; the sliders still set the range.
    if (matchMedia("(pointer: coarse)").matches) this.plot.toolbar.active_drag = null
    this.patterns = new Map(this.plot.tags)
    this.tools = this.plot.toolbar.tools
    this.layers = []
  }

  /** Give it a renderer for each layer. Returns whether they are new, and so have yet to be given their data. */
  setLayers(layers) {
    const kinds = (list) => JSON.stringify(list.map(({kind, tips}) => [kind, tips]))
    const fresh = kinds(layers) !== kinds(this.layers)
    this.layers = layers
    if (fresh) {
      const renderers = layers.map(({kind}) => emptyLike(this.patterns.get(kind)))
      const hovers = layers.flatMap(({tips}, i) => tips.length ? copy(this.patterns.get("hover"), {
        renderers: [renderers[i]],
        tooltips: tips.map((name, j) => [name, `@tip${j}{custom}`]),
        formatters: new Map(tips.map((_, j) => [`@tip${j}`, this.patterns.get("tip")])),
      }) : [])
      this.#paint(renderers)
      this.plot.renderers = renderers
      if (hovers.length || this.plot.toolbar.tools !== this.tools) this.plot.toolbar.tools = [...this.tools, ...hovers]
    } else this.#paint()
    return fresh
  }

  /** For a picture that leaves the page. */
  describe(title, caption) {
    this.plot.title.text = title
    for (const axis of [this.plot.left[0], this.plot.right.at(-1)]) if (axis?.name === "rows") axis.axis_label = " " // as a margin
    this.plot.below.at(-1).text = caption.join("\n")
    this.plot.above[0].items = this.layers.flatMap(({label}, i) =>
      label ? copy(this.patterns.get("entry"), {label: {value: label}, renderers: [this.plot.renderers[i]]}) : [])
  }

  #paint(renderers = this.plot.renderers) {
    const {zoom, ink, family} = this.look
    this.layers.forEach(({kind, ink: [named, dash], alpha, size, align}, i) => {
      const color = named === TEXT_INK ? ink : named, fill = {fill_color: color, fill_alpha: alpha}
      const line = {line_color: color, line_alpha: alpha, line_dash: DASHES[dash], line_width: size * zoom}
      const style = {
        curve: line, strokes: line, dots: {...fill, size: size * zoom},
        labels: {text_color: color, text_align: align, text_font_size: `${Math.round(13 * zoom)}px`, text_font: family},
      }[kind] ?? fill
      const {glyph} = renderers[i], key = JSON.stringify(style)
      if (glyph.name !== key) glyph.setv({...style, name: key})
    })
  }

  setAxes({x, y, columns}) {
    for (const [axis, range, model] of [[x, this.plot.x_range, this.plot.below[0]], [y, this.plot.y_range, this.plot.left[0]]]) {
      range.setv({start: axis.low, end: axis.high})
      model.axis_label = axis.label
      if (axis.marks.length) mark(model, axis.marks)
    }
    columns.forEach((texts, i) => mark(this.plot.right[i], y.marks.map(([place], row) => [place, texts[row]])))
  }

  setData(i, data) {
    const {glyph, data_source} = this.plot.renderers[i]
    data_source.data = glyph.xs ? {xs: [[[data.x]]], ys: [[[data.y]]]} : data // one shape, of one part, with no holes
  }

  /** In pixels: where this x lies, and the extent of the plotting area. */
  locate(x) {
    const {x_scale, bbox: {top, height, hcenter}} = this.view.frame
    return {left: x_scale.compute(x), top, height, middle: hcenter}
  }

  /** A PNG or an SVG. A legend learns its size only once drawn, so the layout is made again until the frame rests. */
  async toBlob(format) {
    for (let round = 0, height; round < 8 && height !== this.view.frame.bbox.height; round++) {
      height = round ? this.view.frame.bbox.height : NaN
      this.view.invalidate_layout()
      // Not `view.ready`, which never settles once Bokeh has dropped a late paint.
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame)
    }
    return this.view.export(format).to_blob()
  }

  /** BokehJS keeps every document in a list, and has no call that takes one out. */
  remove() {
    const {document} = this.plot
    this.view.remove()
    document.clear()
    Bokeh.documents.splice(Bokeh.documents.indexOf(document), 1)
  }

  /** Take colours and sizes from the CSS that applies to `node`. */
  restyle(node) {
    const css = getComputedStyle(node), get = (name) => css.getPropertyValue(`--${name}`).trim()
    const zoom = Number(get("zoom")), font = `${Math.round(12 * zoom)}px`, [ink, soft, line] = ["ink", "soft", "line"].map(get)
    for (const axis of [this.plot.below[0], ...this.plot.left, ...this.plot.right]) axis.setv({
      ...(axis.name === "rows" ? {major_label_text_color: ink} : {major_label_text_color: soft, axis_line_color: soft, major_tick_line_color: soft}),
      axis_label_text_color: ink,
      major_label_text_font_size: font, axis_label_text_font_size: `${Math.round(13 * zoom)}px`, major_tick_in: 0,
      major_label_text_font: css.fontFamily, axis_label_text_font: css.fontFamily, axis_label_standoff: 3,
    })
    for (const grid of this.plot.center) grid.setv({grid_line_color: line})
    // Wide enough for most tick labels, so that the frame stays still when they change.
    if (this.plot.left[0].visible) this.plot.setv({min_border_left: Math.round(58 * zoom), min_border_right: Math.round(12 * zoom)})
    this.look = {zoom, ink, family: css.fontFamily}
    this.#paint()
  }
}
