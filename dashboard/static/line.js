// The line to the server. It notices when that goes quiet, and then opens a new one. See line.py.
import {$} from "dom.js"

const PING_AFTER = 1000, DEAD_AFTER = 3500, RETRY_AFTER = 1500 // milliseconds of silence
const SLOWEST_UPLOAD = 100 // bytes a millisecond. A ping has to wait behind a file
const LONGEST_CONNECTING = 10_000
const PREAMBLE = 16 // bytes

function decoded(buffer) {
  const preamble = new DataView(buffer), size = preamble.getUint32(8, true)
  const {arrays = {}, ...reply} = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, PREAMBLE, size)))
  let offset = PREAMBLE + size
  for (const [key, length] of Object.entries(arrays)) {
    reply.changed[key] = new Float64Array(buffer, offset, length)
    offset += 8 * length
  }
  return {...reply, took: preamble.getFloat64(0, true)}
}

export class Line {
  static mathjax = () => `static/js/bokeh-mathjax.min.js?v=${Bokeh.version}`

  isOpen = false
  #socket
  #timers = []
  #owed = 0

  /** `opened` is called for each new connection, `heard` for each reply, and `lost` when there is none. */
  constructor({opened, heard, lost}) {
    Object.assign(this, {opened, heard, lost})
    this.#connect($("#line").dataset.token)
  }

  send(message) {
    this.#socket.send(JSON.stringify(message))
    if (!this.#owed++) this.#listen((message.piece?.length ?? 0) / SLOWEST_UPLOAD)
  }

  #connect(token) {
    const socket = this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}/ws`, ["bokeh", token])
    socket.binaryType = "arraybuffer"
    socket.onmessage = ({data}) => socket === this.#socket && this.#receive(decoded(data))
    socket.onclose = () => socket === this.#socket && this.#drop(this.isOpen ? 0 : RETRY_AFTER)
    this.#timers = [setTimeout(this.lost, DEAD_AFTER), setTimeout(() => this.#drop(0), LONGEST_CONNECTING)]
  }

  #receive(reply) {
    if (reply.ready) this.#owed = 0
    else if (!reply.pong) this.#owed--
    if (this.#owed) this.#listen()
    else this.#quiet()
    this.isOpen = true
    if (reply.ready) this.opened()
    else if (!reply.pong) this.heard(reply)
  }

  #listen(grace = 0) {
    this.#quiet()
    this.#timers = [
      setTimeout(() => this.#socket.send('{"ping": true}'), PING_AFTER),
      setTimeout(() => this.#drop(0), DEAD_AFTER + grace),
    ]
  }

  #quiet() {
    this.#timers.forEach(clearTimeout)
  }

  #drop(pause) {
    const socket = this.#socket
    this.#socket = null
    this.isOpen = false
    socket.close()
    this.#quiet()
    this.lost()
    setTimeout(() => this.#reconnect(), pause)
  }

  /** A token lasts only minutes, so the page is fetched again for a new one. */
  async #reconnect() {
    try {
      const response = await fetch(location.pathname, {cache: "no-store", signal: AbortSignal.timeout(LONGEST_CONNECTING)})
      this.#connect(new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#line").dataset.token)
    } catch {
      setTimeout(() => this.#reconnect(), RETRY_AFTER)
    }
  }
}
