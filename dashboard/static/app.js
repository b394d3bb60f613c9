// Mirrors the flat view that view.py makes, and returns what the visitor does.
import {Cards} from "cards.js"
import {Controls} from "controls.js"
import {$, element, setText} from "dom.js"
import {ExportDialog} from "export.js"
import {formula} from "formulas.js"
import {Keepsakes} from "keepsakes.js"
import {layoutOf, yieldKeysToDeck} from "layout.js"
import {LessonBar} from "lesson.js"
import {Line} from "line.js"
import {Navigation} from "navigation.js"
import {Outbox} from "outbox.js"
import {save} from "save.js"

const root = document.documentElement
const view = new Map()
const keepsakes = new Keepsakes()
let layout, showing = Promise.resolve(), linkTimer, tickTimer

function send(message) {
  root.dataset.busy = ""
  outbox.send(message)
}

/** Bokeh builds a figure's views in promises, which must run out before another reply changes or removes it.
 *  A timer would do, but for being slowed in a hidden tab. */
function nextTask() {
  const {port1, port2} = new MessageChannel()
  port2.postMessage(null)
  return new Promise((resolve) => port1.onmessage = resolve).then(() => port1.close())
}

const controls = new Controls($("#controls"), send)
const cards = new Cards($("#cards"), $("#extras"), controls, send)
const lesson = new LessonBar(send, () => controls.enter())
const navigation = new Navigation(send)
const exporting = new ExportDialog(view, send)
const outbox = new Outbox(new Line({
  opened() {
    root.dataset.busy = ""
    outbox.reopen(keepsakes.opening())
  },
  heard(reply) {
    const sent = outbox.arrived(reply.took)
    showing = showing.then(() => receive(reply, sent)).catch(reportError).then(nextTask)
  },
  lost() {
    $("#offline").hidden = false
    outbox.lose()
  },
}))

async function receive({changed, removed, file, exported, fault, overtaken}, sent) {
  try {
    if (overtaken) return
    if (fault) return SHOW.notice(fault)
    for (const key of removed) view.delete(key)
    for (const [key, value] of Object.entries(changed)) view.set(key, value)
    if (!sent.replayed || !outbox.isReplaying) keepsakes.note(sent.message, view)
    $("#offline").hidden ||= !outbox.isReplaying
    for (const [key, show] of Object.entries(SHOW)) if (key in changed) show(changed[key])
    const moved = ["layouts", "controls", "settings"].some((key) => key in changed)
    if (moved) arrange("open" in sent.message)
    controls.update(view, changed, outbox.moving, moved ? layout.controls : null)
    await cards.update(view, changed, layout)
    if (file) await save(file)
    if (exported) await exporting.heard(exported)
  } catch (error) {
    SHOW.notice("A fault in Priors stopped this from being drawn. Reload to carry on from here.")
    throw error
  } finally {
    outbox.done(sent)
    carryOn(fault)
  }
}

function arrange(opening) {
  layout = layoutOf(view)
  $("#sentence").hidden = !layout.sentence
  if (!opening || !layout.unknown.length) return
  const {cards, extras} = view.get("layouts")
  SHOW.notice(`“${layout.unknown[0].slice(0, 40)}” was ignored: embed takes controls, and the plots ${[...cards, ...extras].join(", ")}.`)
}

function carryOn(fault) {
  if (outbox.isIdle) delete root.dataset.busy
  // The browser drives a long job, so the job stops when the tab does.
  clearTimeout(tickTimer)
  const [, pause] = (!fault && view.get("job")) || [], tick = () => outbox.isIdle && send({tick: true})
  if (pause) tickTimer = setTimeout(tick, pause)
  else if (pause === 0) tick() // now, so that the server works while the browser paints
}

const SHOW = {
  page({name, question, tab}) {
    document.title = `${tab} · Priors`
    root.dataset.page = name
    setText($("#question"), question)
    navigation.show(name)
  },
  sentence: (text) => setText($("#sentence"), text),
  story: (paragraphs) => $("#story").replaceChildren(...paragraphs.map((text) => element("p", {}, text))),
  formulas(lines) {
    $("#key span").replaceChildren(...lines.slice(0, 1).map((latex) => formula(latex, "compact")))
    $("#formulas").replaceChildren(...lines.map((latex) => element("p", {}, formula(latex, "display"))))
  },
  lesson: (step) => lesson.show(step),
  job(job) {
    Object.assign($("#stage progress"), {hidden: (job?.[0] ?? null) === null, value: job?.[0] ?? 0})
    $("#sentence").ariaLive = job ? "off" : "polite"
  },
  notice(text) {
    $("#notice").hidden = !text
    setText($("#notice span"), text)
  },
  link() {
    // Browsers limit how often the address may change. A frame that was given its page as text has none.
    if (/^(about|data):/.test(location.href)) return
    linkTimer ??= setTimeout(() => {
      history.replaceState(null, "", view.get("link"))
      linkTimer = null
    }, 350)
  },
  settings({theme, present, lock, embed}) {
    root.dataset.theme = theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && embed === undefined ? "dark" : "light")
    root.classList.toggle("present", present === "yes" && embed === undefined)
    root.classList.toggle("embed", embed !== undefined)
    $("#theme").ariaPressed = root.dataset.theme === "dark"
    $("#present").ariaPressed = present === "yes"
    $("#lock").ariaPressed = lock === "yes"
    cards.restyle()
  },
}

for (const [setting, [off, on]] of Object.entries({theme: ["light", "dark"], present: ["no", "yes"], lock: ["no", "yes"]}))
  $(`#${setting}`).onclick = ({target}) => send({setting, value: target.ariaPressed === "true" ? off : on})
$("#key button").onclick = () => $("#reading").scrollIntoView({behavior: "smooth"})
$("#notice button").onclick = () => {
  SHOW.notice("")
  send({dismiss: true})
}
yieldKeysToDeck()
