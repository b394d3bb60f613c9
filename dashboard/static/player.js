// In an exported file this stands in for line.js, and answers each message from frames that were worked out beforehand.
// See standalone.py and packing.py.
import {$, element} from "dom.js"
import {nearest, toNumber} from "controls.js"

async function unpacked(name) {
  const text = atob($(`#packed-${name}`).textContent), bytes = new Uint8Array(text.length)
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i)
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")))
}

const [recording, planes, bokeh] = await Promise.all([
  unpacked("index").then((each) => each.json()),
  unpacked("numbers").then((each) => each.arrayBuffer()).then((buffer) => new Uint8Array(buffer)),
  unpacked("bokeh").then((each) => each.text()),
])
document.head.append(element("script", {textContent: bokeh}))

function valueAt(place) {
  const entry = recording.entries[place]
  if (typeof entry === "string") return JSON.parse(entry)
  const [start, length, dropped] = entry, bytes = new Uint8Array(8 * length), whole = new BigUint64Array(bytes.buffer)
  for (let plane = 0; plane < 8; plane++)
    for (let i = 0, from = plane * planes.length / 8 + start; i < length; i++) bytes[8 * i + plane] = planes[from + i]
  let step = 0n, sum = 0n
  whole.forEach((coded, i) => {
    step += (coded >> 1n) ^ -(coded & 1n)
    sum += step
    whole[i] = sum << BigInt(dropped)
  })
  return new Float64Array(bytes.buffer)
}

/** A typed number, or why it is none. With no server to ask, this follows `from_text` in words.py. */
function fromText(text) {
  const typed = text.trim().replaceAll("−", "-").replace("∞", "inf").toLowerCase(), plain = typed.replace(/\s*%$/, "")
  const pointed = plain.replace(",", ".")
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain)) return {refusal: `“${text}” could mean ${plain.replace(",", "")} or ${pointed}; type one of those`}
  if (!/^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)$/.test(pointed)) return {refusal: `“${text.slice(0, 40)}” is not a number`}
  const value = toNumber(pointed.replace("inity", ""))
  return {value: plain === typed ? value : Number((value / 100).toPrecision(15))}
}

export class Line {
  isOpen = true
  #settings = {...recording.settings}
  #number
  /** Where the sliders are, and the last frame that had a picture. */
  #at
  #drawn
  /** By key, the place or the value that the page has now. */
  #sent = new Map()

  static mathjax = async () => URL.createObjectURL(new Blob([await (await unpacked("bokeh-mathjax")).text()], {type: "text/javascript"}))

  constructor({opened, heard}) {
    this.heard = heard
    queueMicrotask(opened)
    if (recording.worksheet) import("worksheet.js").then(({offerWorksheet}) => offerWorksheet(recording.title,
      recording.scenes.map((scene, i) => ({...valueAt(this.#frame(scene, scene.start).lesson), chart: recording.worksheet[i]}))))
  }

  get #scene() {
    return recording.scenes[this.#number]
  }

  send(message) {
    const faults = {}
    if ("open" in message) this.#open(new URLSearchParams(location.search))
    if (message.lesson) this.#turn(this.#number + (message.lesson === "next" ? 1 : -1))
    if (message.setting) this.#settings = {...this.#settings, [message.setting]: message.value}
    for (const [name, text] of Object.entries(message.set ?? {})) {
      const fault = this.#slide(name, text)
      if (fault) faults[name] = fault
    }
    const reply = this.#reply(faults)
    queueMicrotask(() => this.heard(reply))
  }

  #open(query) {
    for (const name of ["theme", "present", "embed"]) if (query.has(name)) this.#settings[name] = query.get(name)
    this.#turn(0)
    this.#turn(Number(location.hash.slice(1)))
  }

  #turn(number) {
    if (!recording.scenes[number]) return
    this.#number = number
    this.#at = [...this.#scene.start]
  }

  #stops(scene, name) {
    return scene.controls[`control/${name}`].stops.split(" ")
  }

  /** To the nearest stop. If that is not what was typed, returns a fault, with any text that has to wait in its box. */
  #slide(name, text) {
    const slider = this.#scene.sliders.indexOf(name)
    if (slider < 0) return
    const stops = this.#stops(this.#scene, name).map(toNumber), {value, refusal} = fromText(text)
    if (refusal) return {message: refusal, text}
    this.#at[slider] = nearest(stops, value)
    if (stops[this.#at[slider]] !== value) return {message: `This file has no picture for ${text}, so it takes the nearest`}
  }

  #frame(scene, at) {
    const index = scene.sliders.reduce((sum, name, i) => sum * this.#stops(scene, name).length + at[i], 0)
    return Object.fromEntries(Object.entries(scene.places).map(([key, places]) => [key, places[index]]).filter(([, place]) => place >= 0))
  }

  /** As on a served page, sliders that clash wait in their boxes, each with the message, and the last picture stays. */
  #waiting(refusal) {
    const values = valueAt(this.#drawn.values), errors = {}
    this.#scene.sliders.forEach((name, i) => {
      const text = this.#stops(this.#scene, name)[this.#at[i]]
      if (text !== values[name]) errors[name] = valueAt(refusal)
      values[name] = text
    })
    return {values, errors}
  }

  #reply(faults) {
    const frame = this.#frame(this.#scene, this.#at), changed = {}
    if (!("refusal" in frame)) this.#drawn = frame
    const {values, errors} = "refusal" in frame ? this.#waiting(frame.refusal) : {values: valueAt(frame.values), errors: valueAt(frame.errors)}
    for (const [name, {message, text}] of Object.entries(faults)) {
      errors[name] = name in errors ? `${message}. ${errors[name]}` : message
      values[name] = text ?? values[name]
    }
    const now = new Map(Object.entries({
      ...this.#drawn, ...this.#scene.controls, settings: this.#settings, values, errors,
      link: this.#number ? `#${this.#number}` : location.search || location.pathname,
    }))
    for (const [key, value] of now) if (this.#sent.get(key) !== value) changed[key] = typeof value === "number" ? valueAt(value) : value
    const removed = [...this.#sent.keys()].filter((key) => !now.has(key))
    this.#sent = now
    return {changed, removed}
  }
}
