// The line to the server. It notices when that goes quiet, and then opens a new one.
const PING_AFTER = 1000, DEAD_AFTER = 3500, RETRY_AFTER = 1500 // milliseconds of silence
const SLOWEST_UPLOAD = 100 // bytes a millisecond. A ping has to wait behind a file
const LONGEST_CONNECTING = 10_000

function decoded({head, numbers, ...rest}) {
  if (!head) return rest
  const {arrays, ...reply} = JSON.parse(head)
  let offset = 0
  for (const [key, length] of Object.entries(arrays)) {
    reply.changed[key] = length ? new Float64Array(numbers, offset, length) : new Float64Array()
    offset += 8 * length
  }
  return {...reply, ...rest}
}

export class Line {
  static mathjax = () => `static/js/bokeh-mathjax.min.js?v=${Bokeh.version}`

  #channel
  #timers = []
  #owed = 0

  /** `opened` is called for each new connection, `heard` for each reply, and `lost` when there is none. */
  constructor({opened, heard, lost}) {
    Object.assign(this, {heard, lost})
    addEventListener("priors-ready", ({detail: channel}) => {
      this.#channel = channel
      this.#owed = 0
      this.#quiet()
      channel.on("msg:custom", (reply) => channel === this.#channel && this.#receive(reply))
      // The figures' documents have no title of their own.
      Bokeh.documents.findLast((each) => each.title() === "Priors")
        .on_event("connection_lost", () => channel === this.#channel && this.#drop())
      opened()
    })
    // The clock starts once the scripts are in, since a slow download is no dead line.
    addEventListener("load", () => this.#channel || this.#awaitConnection())
  }

  get isOpen() {
    return Boolean(this.#channel)
  }

  send(message) {
    this.#channel.send_msg(message)
    if (!this.#owed++) this.#listen((message.piece?.length ?? 0) / SLOWEST_UPLOAD)
  }

  #receive(reply) {
    if (!reply.pong) this.#owed--
    if (this.#owed) this.#listen()
    else this.#quiet()
    if (!reply.pong) this.heard(decoded(reply))
  }

  #listen(grace = 0) {
    this.#quiet()
    this.#timers = [
      setTimeout(() => this.#channel.send_msg({ping: true}), PING_AFTER),
      setTimeout(() => this.#drop(), DEAD_AFTER + grace),
    ]
  }

  #quiet() {
    this.#timers.forEach(clearTimeout)
  }

  #awaitConnection() {
    this.#timers = [setTimeout(this.lost, DEAD_AFTER), setTimeout(() => this.#drop(), LONGEST_CONNECTING)]
  }

  #drop() {
    this.#channel = null
    this.#quiet()
    this.lost()
    this.#reconnect()
  }

  /** Fetch the page again, and run the part of it that starts a session. */
  async #reconnect() {
    try {
      const response = await fetch(location.pathname, {cache: "no-store", signal: AbortSignal.timeout(LONGEST_CONNECTING)})
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#line").innerHTML
      if (this.#channel) return
      document.querySelector("#line").replaceChildren(document.createRange().createContextualFragment(fresh))
      this.#awaitConnection()
    } catch {
      if (!this.#channel) this.#timers = [setTimeout(() => this.#reconnect(), RETRY_AFTER)]
    }
  }
}
