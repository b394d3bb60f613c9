// One Bokeh figure, as HoloViews rendered it: mounted once, then only fed data and restyled.
// No other script touches BokehJS views, whose members may change between minor versions.
import {TEXT_INK} from "dom.js"

/** Once Bokeh's MathJax bundle is in. */
export const tex2svg = (latex) => Bokeh.require("models/text/mathjax/index").tex2svg(latex, {display: false}).querySelector("svg")

/** Put an axis's ticks at these places, with these texts. A change lays the whole figure out again. */
function mark(axis, marks) {
  if (JSON.stringify([...axis.major_label_overrides]) === JSON.stringify(marks)) return
  axis.ticker.ticks = marks.map(([place]) => place)
  axis.major_label_overrides = new Map(marks)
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
    this.marks = this.plot.renderers.map(({glyph}) => ({
      glyph,
      width: glyph.line_width?.value,
      size: glyph.size?.value,
      inked: ["line_color", "fill_color", "text_color"].filter((name) => (glyph[name]?.value ?? glyph[name]) === TEXT_INK),
    }))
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
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))
      this.view.invalidate_layout()
      await this.view.ready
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
    for (const {glyph, width, size, inked} of this.marks) {
      for (const name of inked) glyph[name] = ink
      if (width) glyph.line_width = width * zoom
      if (size) glyph.size = size * zoom
      if (glyph.text) glyph.setv({text_font_size: `${Math.round(13 * zoom)}px`, text_font: css.fontFamily})
    }
  }
}
