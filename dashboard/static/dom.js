// Text only ever reaches the page as text nodes, so nobody's words can become markup.

export const $ = (selector) => document.querySelector(selector)

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties)
  node.append(...children)
  return node
}

export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag)
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value)
  node.append(...children)
  return node
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text
}

/** Make these the children, without moving nodes that are already in place: that would drop focus. */
export function setChildren(parent, nodes) {
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove()
  nodes.forEach((node, i) => { if (parent.children[i] !== node) parent.insertBefore(node, parent.children[i] ?? null) })
}

export const TEXT_INK = "#000000"
export const DASHES = {solid: [], dashed: [6, 5], dotted: [2, 4], dashdot: [6, 4, 2, 4], dotdash: [2, 4, 6, 4]}

export function swatch([color, dash], kind = "curve", alpha = 1, size = 7) {
  const look = {
    curve: {d: "M0 6H22", "stroke-width": 3, "stroke-dasharray": DASHES[dash]},
    strokes: {d: "M0 6H22", "stroke-width": 1.5, "stroke-dasharray": DASHES[dash]},
    squares: {d: "M10 6H19", "stroke-width": 9},
    dots: {d: "M14 6h0", "stroke-width": Math.min(size + 2, 12), opacity: Math.max(alpha, 0.5), "stroke-linecap": "round"},
  }[kind] ?? {d: "M6 6H22", "stroke-width": 12, opacity: Math.max(alpha, 0.3)}
  const mark = svg("path", {...look, stroke: color === TEXT_INK ? "currentColor" : color})
  return svg("svg", {viewBox: "0 0 22 12", class: "swatch"}, mark)
}
