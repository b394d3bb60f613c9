// The box that takes a table. It and the file button are one source: whichever was used last is the table.
import {element} from "dom.js"

const PIECE = 3 * 2 ** 17 // bytes. The server holds a message several times over, and nobody's slider moves meanwhile
const TYPING_PAUSE = 400

function base64(bytes) {
  let text = ""
  for (let i = 0; i < bytes.length; i += 8192) text += String.fromCharCode(...bytes.subarray(i, i + 8192))
  return btoa(text)
}

export function uploader({name, hint}, send, view) {
  const box = element("textarea", {rows: 5, placeholder: hint, spellcheck: false, wrap: "off"})
  const file = element("input", {type: "file", ariaLabel: "A text file or a workbook"})
  let pause = null

  /** Of a file that is too large, only the size is sent. */
  function sendBytes(bytes, size = bytes.length) {
    const sent = size > view.get("limit") ? 0 : size
    for (let start = 0; start < sent; start += PIECE) send({piece: base64(bytes.subarray(start, start + PIECE)), start})
    send({upload: name, size})
  }

  function enter() {
    if (pause === null) return
    clearTimeout(pause)
    pause = null
    sendBytes(new TextEncoder().encode(box.value))
  }

  // Several lines are a table, and take the place of the last. Less than that mends a cell.
  box.onpaste = ({clipboardData}) => { if (/[\r\n]/.test(clipboardData.getData("text").trim())) box.select() }
  box.oninput = () => {
    box.placeholder = hint
    file.value = ""
    clearTimeout(pause)
    pause = setTimeout(enter, TYPING_PAUSE)
  }
  box.onblur = enter
  file.onclick = () => file.value = "" // so that a corrected file of the same name can be chosen again
  file.onchange = async () => {
    const [chosen] = file.files
    if (!chosen) return
    const content = chosen.size > view.get("limit") ? null : chosen.arrayBuffer()
    Object.assign(box, {value: "", placeholder: `The file ${chosen.name} has taken the place of any text here.`})
    sendBytes(new Uint8Array(await content), chosen.size)
  }
  return {box, file, enter}
}
