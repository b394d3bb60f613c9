// In an exported file this stands in for line.js, and answers each message from frames that were worked out beforehand.
// See standalone.py and packing.py.
import {$, element} from "dom.js"
import {toNumber} from "controls.js"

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
    const errors = {}
    if ("open" in message) this.#open(new URLSearchParams(location.search))
    if (message.lesson) this.#turn(this.#number + (message.lesson === "next" ? 1 : -1))
    if (message.setting) this.#settings = {...this.#settings, [message.setting]: message.value}
    for (const [name, text] of Object.entries(message.set ?? {})) {
      const fault = this.#slide(name, text)
      if (fault) errors[name] = fault
    }
    const reply = this.#reply(errors)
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

  /** To the nearest stop. Returns a message if that is not what was typed. */
  #slide(name, text) {
    const slider = this.#scene.sliders.indexOf(name)
    if (slider < 0) return
    const stops = this.#stops(this.#scene, name), value = toNumber(text.replace("−", "-").replace(",", "."))
    if (Number.isNaN(value)) return `“${text}” is not a number`
    const gaps = stops.map((stop) => toNumber(stop) === value ? 0 : Math.abs(toNumber(stop) - value))
    this.#at[slider] = gaps.indexOf(Math.min(...gaps))
    if (gaps[this.#at[slider]]) return `This file has no picture for ${text}, so it takes the nearest`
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
    for (const [name, fault] of Object.entries(faults)) errors[name] = name in errors ? `${fault}. ${errors[name]}` : fault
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
