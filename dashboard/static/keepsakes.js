// What this tab keeps, so that a reload or a new connection carries on where it was. See keepsakes.py.
const KEY = "priors", BEFORE_LESSON = "#before-lesson"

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
    const page = view.get("page").name, messages = this.#tables.get(page) ?? []
    const choosing = Object.keys(message.set ?? {}).some((name) => name.startsWith("column-"))
    const refused = (message.upload ?? message.press) in view.get("errors")
    if (!refused && (message.upload || choosing || ["use", "discard"].includes(message.press))) {
      // A table in use needs only the messages since it was uploaded. An upload ends the choices for the one before.
      const since = message.press === "use" ? messages.findLastIndex(({upload}) => upload) : 0
      const until = message.upload ? messages.findLastIndex(({press}) => press === "use") + 1 : Infinity
      this.#tables.set(page, [...messages.slice(since, until), message])
    }
    delete this.#kept[BEFORE_LESSON]
    Object.assign(this.#kept, view.get("kept"))
    this.#link = view.get("link")
  }

  #store() {
    try {
      sessionStorage[KEY] = JSON.stringify({link: this.#link, kept: this.#kept}, (key, value) => key === "private" ? undefined : value)
    } catch {
      // Then the address alone is kept.
    }
  }
}
