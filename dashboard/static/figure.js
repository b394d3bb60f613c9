// One Bokeh figure, as HoloViews rendered it: mounted once, then only fed data and restyled.
import {TEXT_INK} from "dom.js"

export class Figure {
  static async mount(json, container, listener) {
    const views = await Bokeh.embed.embed_item(JSON.parse(json), container)
    return new Figure(views.roots[0], listener)
  }

  constructor(view, listener) {
    Object.assign(this, {view, plot: view.model})
    this.plot.document.priors_listener = listener
    // Under a finger, a drag has to scroll the page; the sliders still set the range.
    if (matchMedia("(pointer: coarse)").matches) for (const tool of this.plot.toolbar.tools) if (tool.dimensions) tool.active = false
    this.marks = this.plot.renderers.map(({glyph}) => ({
      glyph,
      width: glyph.line_width?.value,
      size: glyph.size?.value,
      inked: ["line_color", "fill_color", "text_color"].filter((name) => (glyph[name]?.value ?? glyph[name]) === TEXT_INK),
    }))
  }

  setAxes({x, y}) {
    for (const [axis, range, model] of [[x, this.plot.x_range, this.plot.below[0]], [y, this.plot.y_range, this.plot.left[0]]]) {
      range.setv({start: axis.low, end: axis.high})
      model.axis_label = axis.label
    }
  }

  setData(i, data) {
    this.plot.renderers[i].data_source.data = data
  }

  /** Take colours and sizes from the CSS that applies to `node`. */
  restyle(node) {
    const css = getComputedStyle(node), get = (name) => css.getPropertyValue(`--${name}`).trim()
    const zoom = Number(get("zoom")), font = `${Math.round(12 * zoom)}px`, [ink, soft, line] = ["ink", "soft", "line"].map(get)
    for (const axis of [...this.plot.below, ...this.plot.left]) axis.setv({
      major_label_text_color: soft, axis_label_text_color: ink, axis_line_color: soft, major_tick_line_color: soft,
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

export function unmount(view) {
  const {document} = view.model
  view.remove()
  document.clear()
  Bokeh.documents.splice(Bokeh.documents.indexOf(document), 1)
}
