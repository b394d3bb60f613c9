// Typesets with the MathJax that ships inside Bokeh. It draws SVG, so it needs no fonts and no network.
import {element} from "dom.js"
import {mount, unmount} from "figure.js"

let library, shown, turn = 0

export function typeset(container, json) {
  const mine = ++turn
  container.replaceChildren()
  // Formulas are below the fold, so the library is not fetched until the plots are up.
  setTimeout(async () => {
    await (library ??= new Promise((onload) =>
      document.head.append(element("script", {src: `static/js/bokeh-mathjax.min.js?v=${Bokeh.version}`, onload}))))
    if (mine !== turn) return
    if (shown) unmount(await shown)
    shown = mount(json, container)
  }, 300)
}
