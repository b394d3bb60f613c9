// What this tab keeps, so that a reload or a new connection carries on where it was. See keepsakes.py.
const KEY = "priors"

function stored() {
  try {
    return performance.getEntriesByType("navigation")[0]?.type === "reload" ? JSON.parse(sessionStorage[KEY]) : {}
  } catch {
    return {} // storage is empty, or switched off
  }
}

export class Keepsakes {
  #kept = stored().kept ?? {}
  #link = stored().link
  /** By page: the messages that brought the visitor's table. They are never stored. */
  #tables = new Map()
  #pieces = []

  constructor() {
    addEventListener("pagehide", () => this.#store())
  }

  /** The messages that bring a new session to where this tab is. */
  opening() {
    const tables = [...this.#tables].flatMap(([page, messages]) => [{page}, ...messages])
    return [...tables, {open: this.#link ?? location.search, kept: structuredClone(this.#kept)}]
  }

  /** After the server has answered `message` with this view. */
  note(message, view) {
    this.#noteTable(message, view)
    Object.assign(this.#kept, view.get("kept"))
    this.#link = view.get("link")
  }

  #noteTable(message, view) {
    if (message.piece) return this.#pieces.push(message)
    const page = view.get("page").name, messages = this.#tables.get(page) ?? []
    const names = message.press ? [message.press] : Object.keys(message.set ?? {})
    const refused = (message.upload ?? message.press) in view.get("errors")
    if (message.upload) {
      // An upload, even one that is refused, ends the choices for the one before.
      const inUse = messages.slice(0, messages.findLastIndex(({press}) => press === "use") + 1), pieces = this.#pieces.splice(0)
      this.#tables.set(page, refused ? inUse : [...inUse, ...pieces, message])
    } else if (!refused && names.some((name) => /^(column-|use$|discard$)/.test(name))) {
      // A table in use needs only the messages since it was uploaded.
      const since = message.press === "use" ? messages.findLastIndex(({start}) => start === 0) : 0
      this.#tables.set(page, [...messages.slice(since), message])
    }
  }

  #store() {
    try {
      sessionStorage[KEY] = JSON.stringify({link: this.#link, kept: this.#kept}, (key, value) => key === "private" ? undefined : value)
    } catch {
      // Then the address alone is kept.
    }
  }
}
