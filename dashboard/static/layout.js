// Which cards and controls show, and where: the whole page, its form for a projector, or what `embed=` names.
import {$} from "dom.js"

/** `unknown` are the names that this page, as it is set, does not have. */
export function layoutOf(view) {
  const {plain, projected, cards, extras} = view.get("layouts"), {present, embed} = view.get("settings")
  if (embed !== undefined) return embedded(embed, [...cards, ...extras], view.get("controls"), view)
  const controls = view.get("controls").filter((name) => !view.get(`control/${name}`).in_table)
  const [areas, columns, rows] = present === "yes" ? projected : plain
  const placed = new Set(areas.flatMap((row) => row.split(/\s+/)))
  return {areas, columns, rows, cards: cards.filter((name) => placed.has(name)), extras, controls, sentence: true, unknown: []}
}

/** With no plot named it has the main one, and with no control named, the first slider. */
function embedded(text, everyCard, everyControl, view) {
  const names = text.split(",").map((name) => name.trim()).filter((name) => name && name !== "yes")
  const cards = [], controls = [], unknown = []
  for (const name of names) {
    if (everyCard.includes(name) && !cards.includes(name)) cards.push(name)
    else if (everyControl.includes(name)) controls.push(name)
    else if (name !== "sentence") unknown.push(name)
  }
  if (!cards.length) cards.push(view.get("layouts").main)
  if (!controls.length) controls.push(...everyControl.filter((name) => view.get(`control/${name}`).stops).slice(0, 1))
  // Charts stand side by side, over the tables.
  const charts = cards.filter((name) => view.get(`card/${name}`).kind === "Chart"), across = charts.length || 1
  const tables = cards.filter((name) => !charts.includes(name)).map((name) => Array(across).fill(name))
  const areas = [charts, ...tables].filter((row) => row.length).map((row) => row.join(" "))
  const slotted = cards.flatMap((name) => view.get(`card/${name}`).rows ?? []).flat().map((cell) => cell.name)
  return {
    areas, columns: "1fr ".repeat(across), rows: "1fr", cards, extras: [], controls: [...new Set(controls)].filter((name) => !slotted.includes(name)),
    sentence: names.includes("sentence") || !names.length, unknown,
  }
}

/** In a frame of a slide deck, the clicker has to go on turning the slides. */
export function yieldKeysToDeck() {
  if (parent === window) return
  addEventListener("keydown", (event) => {
    const method = {PageDown: "next", PageUp: "prev"}[event.key]
    if (!method || !$("#lesson").hidden) return
    event.preventDefault()
    parent.postMessage(JSON.stringify({method}), "*") // which reveal.js listens for
  }, true)
  // Other clickers send arrows, so the focus goes back once the pointer has done its work.
  const giveBack = () => setTimeout(() => {
    document.activeElement?.blur()
    parent.focus()
  })
  addEventListener("pointerup", ({target}) => target.matches("select, option, textarea, [type=text]") || giveBack())
  addEventListener("change", ({target}) => target.matches("select") && giveBack())
}
