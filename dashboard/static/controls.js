// Native form controls for the declarations that form.py makes. Values travel as text.
import {chips} from "chips.js"
import {element, setChildren, setText} from "dom.js"
import {share} from "share.js"
import {onSlide} from "touch.js"
import {uploader} from "upload.js"

export const toNumber = (text) => Number(text.replace("inf", "Infinity"))

export function nearest(stops, value) {
  const above = stops.findIndex((stop) => stop >= value)
  if (above <= 0) return above ? stops.length - 1 : 0
  const [low, high] = [stops[above - 1], stops[above]]
  if (high === value) return above
  // A finite value never rests on an infinite stop.
  return low === -Infinity || high - value < value - low ? above : above - 1
}

function labelled(spec, input, ...more) {
  input.id = `control-${spec.name}`
  input.name = spec.name
  const label = element("label", {htmlFor: input.id})
  return {input, label, nodes: input.type === "checkbox" ? [input, label] : [label, input, ...more]}
}

function typed(spec, set, send, view, ...more) {
  const box = element("input", {type: "text", autocomplete: "off", spellcheck: false, placeholder: spec.hint ?? ""})
  let editing = false
  const write = (text) => {
    if (box.value !== text) box.value = text
    if (spec.kind === "number") box.style.setProperty("--length", text.length) // a number cut short is another number
  }
  const enter = () => {
    if (editing) set(box.value)
    editing = false
  }
  box.oninput = () => {
    if (!editing && view.get("playing")) send({pause: true}) // or the picture would move on from what the box holds
    editing = true
    write(box.value)
  }
  box.onblur = box.onchange = enter
  box.onkeydown = ({key}) => { if (key === "Enter") enter() }
  return {...labelled(spec, box, ...more), enter, show(text) { if (!editing) write(text) }}
}

function pressed(spec, set, send) {
  const button = element("button", {type: "button", name: spec.name, onclick: () => send({press: spec.name})})
  return {input: button, label: button, nodes: [button]}
}

const KINDS = {
  text: typed,
  number(spec, set, send, view) {
    const slider = element("input", {type: "range", min: 0, step: 1})
    const box = typed(spec, set, send, view, slider)
    let texts = [], stops = []
    onSlide(slider, () => {
      box.enter()
      box.show(texts[slider.value])
      set(texts[slider.value])
    })
    return {
      ...box,
      declare({stops: spelt, label, hint}) {
        box.input.placeholder = hint ?? ""
        texts = spelt ? spelt.split(" ") : []
        stops = texts.map(toNumber)
        Object.assign(slider, {max: stops.length - 1, hidden: !spelt, ariaLabel: label})
      },
      show(text) {
        box.show(text)
        if (!Number.isNaN(toNumber(text))) slider.value = nearest(stops, toNumber(text))
        slider.ariaValueText = text
      },
    }
  },
  choice(spec, set) {
    const select = element("select", {onchange: () => set(select.value)})
    return {
      ...labelled(spec, select),
      declare({options}) {
        select.replaceChildren()
        for (const [value, text, label] of options) {
          if (label && select.lastChild?.label !== label) select.append(element("optgroup", {label}))
          const parent = label ? select.lastChild : select
          parent.append(element("option", {value}, text))
        }
      },
      show(text) { select.value = text },
    }
  },
  toggle(spec, set) {
    const box = element("input", {type: "checkbox", onchange: () => set(box.checked ? "yes" : "no")})
    return {...labelled(spec, box), show(text) { box.checked = text === "yes" }}
  },
  area(spec, set) {
    const box = element("textarea", {rows: 4, placeholder: spec.hint, spellcheck: false, wrap: "off"})
    let pause = null
    const enter = () => {
      if (pause === null) return
      clearTimeout(pause)
      pause = null
      set(box.value.slice(0, spec.longest + 1)) // enough to be refused
    }
    box.oninput = () => {
      clearTimeout(pause)
      pause = setTimeout(enter, 300)
    }
    box.onblur = enter
    const show = (text) => { if (pause === null && text.length <= spec.longest && box.value !== text) box.value = text }
    return {...labelled(spec, box), enter, show}
  },
  upload(spec, set, send, view) {
    const {box, file, enter} = uploader(spec, send, view)
    return spec.hint ? {...labelled(spec, box, file), enter} : labelled(spec, Object.assign(file, {ariaLabel: null}))
  },
  note() {
    const text = element("p")
    return {input: text, label: text, nodes: [text]}
  },
  jump(spec) {
    const button = element("button", {type: "button", onclick() {
      const card = Object.assign(document.querySelector(`[data-card="${spec.name}"]`), {tabIndex: -1})
      card.scrollIntoView({block: "center"})
      card.focus({preventScroll: true})
    }})
    return {input: button, label: button, nodes: [button]}
  },
  button: pressed,
  report: pressed,
  link: pressed,
  chips,
  share,
}

export class Controls {
  #made = new Map()

  constructor(form, send) {
    Object.assign(this, {form, send})
    form.onsubmit = (event) => event.preventDefault()
  }

  /** `moving` names the controls whose newer values are still on their way, and `shown` those to show, if that has changed. */
  update(view, changed, moving, shown) {
    this.shown = shown ?? this.shown
    const turned = view.get("page").name !== this.page
    this.page = view.get("page").name
    if (turned) this.#made.clear()
    const names = view.get("controls"), values = view.get("values"), errors = view.get("errors")
    const focused = this.names?.findIndex((name) => this.#made.get(name)?.input === document.activeElement) ?? -1
    this.names = names
    let rearranged = Boolean(shown), revealed
    for (const name of this.#made.keys()) if (!names.includes(name)) this.#made.delete(name)
    for (const name of names) {
      const spec = view.get(`control/${name}`), fresh = this.#made.get(name)?.kind !== spec.kind
      if (fresh) this.#made.set(name, this.#make(spec, view))
      rearranged ||= fresh
      const control = this.#made.get(name)
      if (spec.kind === "section") continue
      if (fresh || `control/${name}` in changed) {
        setText(control.label, spec.label)
        control.input.disabled = Boolean(spec.disabled)
        control.declare?.(spec)
      }
      if ((fresh && spec.reveal) || (name in errors && !control.message.textContent)) revealed = control.node
      setText(control.message, errors[name] ?? "")
      control.input.ariaInvalid = name in errors ? "true" : null
      if (!moving.has(name)) control.show?.(values[name])
    }
    if (rearranged) this.#arrange(this.shown.map((name) => this.#made.get(name)))
    document.body.classList.toggle("answering", view.get("control/answer")?.kind === "share")
    if (focused >= 0) this.#keepFocusNear(names, focused)
    if (turned) this.form.scrollTop = 0
    revealed?.closest("details")?.setAttribute("open", "")
    revealed?.scrollIntoView({block: "nearest"})
  }

  /** A button that has gone, or been disabled by its own press, hands the focus to its neighbour. */
  #keepFocusNear(names, place) {
    if (document.activeElement !== document.body && !document.activeElement.disabled) return
    const inputs = [...names.slice(place), ...names.slice(0, place).reverse()].map((name) => this.#made.get(name).input)
    inputs.find((input) => input?.tabIndex >= 0 && !input.disabled && input.checkVisibility())?.focus({preventScroll: true})
  }

  /** For a table to place in one of its cells. */
  node(name) {
    return this.#made.get(name)?.node
  }

  /** Send what has been typed but not yet entered. */
  enter() {
    for (const control of this.#made.values()) control.enter?.()
  }

  #make(spec, view) {
    if (spec.kind === "section") {
      const body = element("div", {className: "group"})
      return {kind: spec.kind, body, node: element("details", {open: !spec.folded, className: spec.aside ? "aside" : ""}, element("summary", {}, spec.label), body)}
    }
    const control = KINDS[spec.kind](spec, (text) => this.send({set: {[spec.name]: text}}), this.send, view)
    const message = element("p", {className: "message", role: "alert", id: `message-${spec.name}`})
    control.input.setAttribute("aria-describedby", message.id)
    const node = element("div", {className: `control ${spec.kind}`}, ...control.nodes, message)
    node.dataset.name = spec.name
    return {...control, kind: spec.kind, message, node}
  }

  #arrange(controls) {
    this.top ??= element("div", {className: "group"})
    const groups = [{node: this.top, body: this.top, nodes: []}]
    for (const control of controls) {
      if (control.kind === "section") groups.push({...control, nodes: []})
      else groups.at(-1).nodes.push(control.node)
    }
    setChildren(this.form, groups.map((group) => group.node))
    for (const {body, nodes} of groups) setChildren(body, nodes)
  }
}
