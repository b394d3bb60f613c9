// Typesets with the MathJax that ships inside Bokeh. It draws SVG, so it needs no fonts and no network.
import {element} from "dom.js"
import {tex2svg} from "figure.js"
import {Line} from "line.js"

let library

/** Its `ready` says when it has been typeset. Until then, one among words shows its LaTeX. */
export function formula(latex, style = "inline") {
  const node = element("span", {className: "formula", role: "math", ariaLabel: latex}, style === "inline" ? latex : "")
  // It is large, so it waits until the plots are up.
  library ??= new Promise((resolve) => setTimeout(resolve, 300)).then(Line.mathjax)
    .then((src) => new Promise((onload) => document.head.append(element("script", {src, onload}))))
  node.ready = library.then(() => {
    const picture = tex2svg(style === "display" ? `\\displaystyle ${latex}` : latex)
    for (const link of picture.querySelectorAll("a")) link.replaceWith(...link.childNodes) // \href could run a script
    picture.setAttribute("preserveAspectRatio", "xMinYMid")
    picture.ariaHidden = true // the LaTeX is its label
    node.replaceChildren(picture)
  })
  return node
}

/** Words and LaTeX by turns. */
export const words = (parts) => parts.map((part, i) => i % 2 ? formula(part) : part)
