// A button that copies a link to this page, for someone else to open.
import {$, element, setText} from "dom.js"

const LOCAL = "This link opens on this computer alone. For others, start the server with: priors serve --classroom"

export function share(spec, set, send, view) {
  const button = element("button", {type: "button", name: spec.name, onclick: copy})
  const box = element("input", {type: "text", readOnly: true, ariaLabel: "The link", hidden: true})
  const status = element("p", {role: "status"})
  let texts = {}

  /** With what the controls hold now, which may not have reached the server yet. */
  function link() {
    const held = Object.entries(texts).map(([name, text]) => [name, document.getElementById(`control-${name}`)?.value ?? text])
    const query = new URLSearchParams([["page", view.get("page").name], ...held])
    return `${$("#invitation p")?.textContent ?? location.origin + location.pathname}?${query}`.replaceAll("%2C", ",")
  }

  function copy() {
    Object.assign(box, {value: link(), hidden: false})
    box.select()
    // The newer clipboard API is missing on plain http, which is how a classroom is served.
    const outcome = document.execCommand("copy") ? "Copied. Paste it into a message." : "Copy it from the box."
    setText(status, /^\w+:\/\/(localhost|127\.0\.0\.1)\b/.test(box.value) ? `${outcome} ${LOCAL}` : outcome)
    status.scrollIntoView({block: "nearest"})
  }

  return {
    input: button,
    label: button,
    nodes: [button, box, status],
    declare(now) {
      texts = now.texts
      box.hidden ||= box.value !== link()
      if (box.hidden) setText(status, "")
    },
  }
}
