// A native slider jumps to a finger as soon as it lands, even when that finger goes on to scroll the panel.
const SLOP = 8 // pixels that a tap may wander

/** Call `moved` when the visitor moves the slider: by a touch, only once that is a tap or a sideways drag. */
export function onSlide(slider, moved) {
  let touch = null
  const listen = (name, handler) => slider.addEventListener(name, handler, {passive: true})
  const settle = (way) => {
    touch.way = way
    if (way === "scroll") slider.value = touch.value
    else if (slider.value !== touch.value) moved()
  }
  listen("pointerdown", ({pointerType, clientX, clientY}) => {
    touch = pointerType === "touch" ? {x: clientX, y: clientY, value: slider.value} : null
  })
  listen("touchmove", ({touches: [{clientX, clientY}]}) => {
    if (!touch || touch.way) return
    const across = Math.abs(clientX - touch.x), down = Math.abs(clientY - touch.y)
    if (Math.max(across, down) > SLOP) settle(across > down ? "slide" : "scroll")
  })
  for (const [name, way] of [["touchend", "slide"], ["touchcancel", "scroll"]]) listen(name, () => {
    if (touch && touch.way !== "slide") settle(touch.way ?? way)
    touch = null
  })
  slider.oninput = () => {
    if (!touch || touch.way === "slide") moved()
    else if (touch.way === "scroll") slider.value = touch.value
  }
}
