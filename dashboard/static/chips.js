// A roulette grid. Each column is a slider, whose value is the height of its stack of chips. The text is their counts.
import {element, setText} from "dom.js"

const ROWS = 10 // unless a stack is taller
const LETTERS_ACROSS = 44 // of the edges' labels, on a phone

export function chips(spec, set) {
  const label = element("span", {id: `label-${spec.name}`}), total = element("output")
  const grid = element("div", {className: "stacks", role: "group", id: `control-${spec.name}`, value: ""})
  const ruler = element("div", {className: "edges", ariaHidden: true})
  grid.setAttribute("aria-labelledby", label.id)
  let counts = [], most = ROWS, painting = false

  const rows = () => Math.max(ROWS, ...counts)

  function draw() {
    for (const [i, column] of [...grid.children].entries()) {
      const count = counts[i] ?? 0
      if (column.children.length !== rows()) column.replaceChildren(...Array.from({length: rows()}, () => element("i")))
      for (const [row, cell] of [...column.children].entries()) cell.classList.toggle("chip", row < count)
      Object.assign(column, {ariaValueNow: count, ariaValueText: `${count} ${count === 1 ? "chip" : "chips"}`})
    }
    setText(total, `${counts.reduce((sum, count) => sum + count, 0)} placed`)
  }

  function stack(i, height) {
    const next = Array.from(grid.children, (_, j) => j === i ? Math.min(Math.max(height, 0), most) : counts[j] ?? 0)
    if (next[i] === (counts[i] ?? 0)) return
    counts = next
    grid.value = counts.join(",")
    draw()
    set(grid.value)
  }

  function cellAt({clientX, clientY}) {
    const {left, bottom, width, height} = grid.getBoundingClientRect(), columns = grid.children.length
    const i = Math.min(Math.max(Math.floor((clientX - left) / width * columns), 0), columns - 1)
    return [i, Math.min(Math.ceil((bottom - clientY) / height * rows()), rows())]
  }

  /** The stack rises to the cell. A press on its top chip takes that one away. */
  function press(event) {
    const [i, row] = cellAt(event)
    stack(i, row === counts[i] ? row - 1 : row)
  }

  // A mouse paints as it is dragged. A finger only taps, so that a swipe still scrolls the page.
  grid.onpointerdown = (event) => {
    if (event.pointerType !== "mouse" || event.button) return
    grid.setPointerCapture(event.pointerId)
    painting = String(cellAt(event))
    press(event)
  }
  grid.onpointermove = (event) => {
    if (!painting || painting === String(cellAt(event))) return
    painting = String(cellAt(event))
    stack(...cellAt(event))
  }
  grid.onpointerup = (event) => { if (event.pointerType !== "mouse") press(event) }
  grid.onlostpointercapture = () => { painting = false }

  grid.onkeydown = (event) => {
    const {key, target} = event, i = [...grid.children].indexOf(target), count = counts[i] ?? 0
    const side = {ArrowLeft: -1, ArrowRight: 1}[key]
    const height = /^\d$/.test(key) ? Number(key)
      : {ArrowUp: count + 1, " ": count + 1, "+": count + 1, ArrowDown: count - 1, "-": count - 1, Backspace: count - 1, Home: 0, Delete: 0}[key]
    if (event.ctrlKey || event.metaKey || event.altKey || (!side && height === undefined)) return
    event.preventDefault()
    if (side) grid.children[i + side]?.focus()
    else stack(i, height)
  }
  // The grid is one stop for the Tab key.
  grid.addEventListener("focusin", ({target}) => { for (const column of grid.children) column.tabIndex = column === target ? 0 : -1 })

  return {
    input: grid,
    label,
    nodes: [label, total, grid, ruler],
    declare({edges, most: limit}) {
      most = limit
      grid.replaceChildren(...edges.slice(1).map((edge, i) => element("div", {
        role: "slider", tabIndex: i ? -1 : 0, ariaLabel: `${edges[i]} to ${edge}`, ariaOrientation: "vertical", ariaValueMin: 0, ariaValueMax: most,
      })))
      grid.hidden = !edges.length
      const letters = Math.max(0, ...edges.map(({length}) => length))
      const every = Math.ceil(edges.length * (letters + 1) / LETTERS_ACROSS)
      for (const each of [grid, ruler]) each.style.setProperty("--letters", letters)
      ruler.replaceChildren(...edges.map((edge, i) => element("span", {}, i % every ? "" : edge)))
      draw()
    },
    show(text) {
      grid.value = text
      if (/^[\d,]*$/.test(text)) counts = text ? text.split(",").map(Number) : []
      draw()
    },
  }
}
