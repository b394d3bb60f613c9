// What the visitor has done, on its way. Slider moves that wait are merged, so a drag builds no backlog.
const PACE = 30 // milliseconds between the moves of a drag that are in flight together
const MOST_IN_FLIGHT = 8, TRIPS_KEPT = 8

export class Outbox {
  /** What brings a new session up to date, what waits, and what has no answer yet. */
  #opening = []
  #waiting = []
  #inFlight = []
  /** The latest round trips, less the server's own time. */
  #trips = []
  #timer

  constructor(line) {
    this.line = line
  }

  get isIdle() {
    return !(this.#opening.length || this.#waiting.length || this.#inFlight.length)
  }

  get isReplaying() {
    return this.#opening.length > 0
  }

  /** The controls whose newer values have yet to be answered. */
  get moving() {
    const messages = [...this.#inFlight.slice(1).map(({message}) => message), ...this.#waiting]
    return new Set(messages.flatMap((message) => Object.keys(message.set ?? {})))
  }

  send(message) {
    const last = this.#waiting.at(-1)
    if (message.set && last?.set) Object.assign(last.set, message.set)
    else this.#waiting.push(message)
    this.#flush()
  }

  /** The message that a reply belongs to. */
  arrived(serverTime = 0) {
    const sent = this.#inFlight.find((each) => !each.answered)
    sent.answered = true
    this.#trips = [...this.#trips, performance.now() - sent.time - serverTime].slice(-TRIPS_KEPT)
    return sent
  }

  /** Its reply is on the screen. */
  done(sent) {
    this.#inFlight = this.#inFlight.filter((each) => each !== sent)
    this.#flush()
  }

  reopen(messages) {
    this.#opening = messages
    this.#inFlight = []
    this.#flush()
  }

  /** Only values are sent again, and once. A press, or whatever brought the server down, is not repeated unasked. */
  lose() {
    const values = this.#inFlight.filter(({message, replayed}) => message.set && !replayed && !message.again)
    this.#waiting.unshift(...values.map(({message}) => ({...message, again: true})))
    this.#inFlight = []
  }

  #flush() {
    clearTimeout(this.#timer)
    const replayed = this.isReplaying, queue = replayed ? this.#opening : this.#waiting
    if (!this.line.isOpen || !queue.length) return
    if (this.#inFlight.length) {
      // On a slow network the next move does not wait for the last one's answer. On a slow server it does.
      const room = Math.min(1 + Math.floor(Math.min(...this.#trips) / PACE), MOST_IN_FLIGHT)
      if (replayed || !queue[0].set || this.#inFlight.length >= room || this.#inFlight.some(({message}) => !message.set)) return
      const early = this.#inFlight.at(-1).time + PACE - performance.now()
      if (early > 0) return void (this.#timer = setTimeout(() => this.#flush(), early))
    }
    this.#inFlight.push({message: queue.shift(), replayed, time: performance.now()})
    this.line.send(this.#inFlight.at(-1).message)
  }
}
