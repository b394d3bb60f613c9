// Mirrors the flat view that wire.py sends, and returns what the visitor does.
import {Cards} from "cards.js"
import {Controls} from "controls.js"
import {element, setText} from "dom.js"
import {typeset} from "formulas.js"
import {Keepsakes} from "keepsakes.js"
import {Line} from "line.js"
import {save} from "save.js"

const $ = (selector) => document.querySelector(selector)
const root = document.documentElement
const view = new Map()
const keepsakes = new Keepsakes()
// What the visitor has done, and before that what brings a new session up to date.
const queue = []
let opening = [], inFlight = null, linkTimer, tickTimer

// One message is in flight at a time, and slider moves that wait are merged: a drag builds no backlog.
function send(message) {
  const last = queue.at(-1)
  if (message.set && last?.set) Object.assign(last.set, message.set)
  else queue.push(message)
  flush()
}

function flush() {
  if (inFlight || !line.isOpen || !(opening.length || queue.length)) return
  inFlight = {message: opening[0] ?? queue.shift(), replayed: opening.length > 0}
  opening.shift()
  root.dataset.busy = ""
  line.send(inFlight.message)
}

const controls = new Controls($("#controls"), send)
const cards = new Cards($("#cards"), $("#extras"), controls, send)
const line = new Line({
  opened() {
    opening = keepsakes.opening()
    inFlight = null
    flush()
  },
  heard: receive,
  lost() {
    $("#offline").hidden = false
    // Only a value is sent again. A press, or whatever brought the server down, is not repeated unasked.
    if (inFlight?.message.set && !inFlight.replayed && !inFlight.message.again) queue.unshift({...inFlight.message, again: true})
    inFlight = null
  },
})

async function receive({head, numbers, fault}) {
  const mine = inFlight
  try {
    if (fault) return SHOW.notice(fault)
    const {changed, arrays, removed, file} = JSON.parse(head)
    let offset = 0
    for (const [key, length] of Object.entries(arrays)) {
      changed[key] = length ? new Float64Array(numbers, offset, length) : new Float64Array()
      offset += 8 * length
    }
    for (const key of removed) view.delete(key)
    for (const [key, value] of Object.entries(changed)) view.set(key, value)
    if (!mine.replayed || !opening.length) keepsakes.note(mine.message, view)
    $("#offline").hidden ||= !opening.length
    for (const [key, show] of Object.entries(SHOW)) if (key in changed) show(changed[key])
    controls.update(view, changed, new Set(queue.flatMap((message) => Object.keys(message.set ?? {}))))
    await cards.update(view, changed)
    if (file) await save(file)
  } catch (error) {
    SHOW.notice("A fault in Priors stopped this from being drawn. Reload to carry on from here.")
    throw error
  } finally {
    if (inFlight === mine) carryOn(fault)
  }
}

function carryOn(fault) {
  inFlight = null
  if (!opening.length && !queue.length) delete root.dataset.busy
  flush()
  // The browser drives a long job, so the job stops when the tab does.
  clearTimeout(tickTimer)
  const [, pause] = (!fault && view.get("job")) || [], tick = () => inFlight || send({tick: true})
  if (pause) tickTimer = setTimeout(tick, pause)
  else if (pause === 0) tick() // now, so that the server works while the browser paints
}

const SHOW = {
  page({name, question, tab}) {
    document.title = `${tab} · Priors`
    root.dataset.page = name
    setText($("#question"), question)
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.dataset.page === name ? "page" : null
    $("nav [aria-current]").scrollIntoView({block: "nearest", inline: "center"})
  },
  sentence: (text) => setText($("#sentence"), text),
  story: (paragraphs) => $("#story").replaceChildren(...paragraphs.map((text) => element("p", {}, text))),
  formulas: (json) => typeset($("#formulas"), json),
  lesson(step) {
    $("#lesson").hidden = !step
    $("#teach").ariaPressed = Boolean(step)
    setText($("#lesson strong"), step?.heading ?? "")
    setText($("#lesson span"), step?.words ?? "")
    $("#lesson [value=previous]").disabled = step?.first
    $("#lesson [value=next]").disabled = step?.last
  },
  job(job) {
    Object.assign($("progress"), {hidden: (job?.[0] ?? null) === null, value: job?.[0] ?? 0})
    $("#sentence").ariaLive = job ? "off" : "polite"
  },
  notice(text) {
    $("#notice").hidden = !text
    setText($("#notice span"), text)
  },
  link() {
    // Browsers limit how often the address may change.
    linkTimer ??= setTimeout(() => {
      history.replaceState(null, "", view.get("link"))
      linkTimer = null
    }, 350)
  },
  settings({theme, present, lock}) {
    root.dataset.theme = theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")
    root.classList.toggle("present", present === "yes")
    $("#theme").ariaPressed = root.dataset.theme === "dark"
    $("#present").ariaPressed = present === "yes"
    $("#lock").ariaPressed = lock === "yes"
    cards.restyle()
  },
}

for (const [setting, [off, on]] of Object.entries({theme: ["light", "dark"], present: ["no", "yes"], lock: ["no", "yes"]}))
  $(`#${setting}`).onclick = ({target}) => send({setting, value: target.ariaPressed === "true" ? off : on})
$("#teach").onclick = () => send({lesson: view.get("lesson") ? "close" : "next"})
for (const button of document.querySelectorAll("#lesson button")) button.onclick = () => send({lesson: button.value})
// A presenter's clicker sends these keys. Outside lessons and presentations they scroll as usual.
addEventListener("keydown", (event) => {
  const way = {PageDown: "next", PageUp: "previous"}[event.key]
  if (!way || event.ctrlKey || !(view.get("lesson") || root.classList.contains("present"))) return
  event.preventDefault()
  controls.enter()
  send({lesson: way})
})
$("#notice button").onclick = () => {
  SHOW.notice("")
  send({dismiss: true})
}
$("nav").onclick = (event) => {
  if (!event.target.dataset.page || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault()
  scrollTo(0, 0)
  send({page: event.target.dataset.page})
}
