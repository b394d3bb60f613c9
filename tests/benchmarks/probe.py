"""Slider-to-paint latency of any page that draws on a canvas.

Real arrow keys move the first visible slider. One sample runs from the keydown to the end
of the last frame in which any canvas was drawn on.
"""

from playwright.sync_api import Page

# Bokeh's WebGL backend also ends in drawImage on a 2D canvas. A message posted
# while drawing is delivered once the browser has finished that frame.
INSTRUMENT = """(() => {
  const p = window.__probe = {input: 0, first: 0, paint: 0, frames: 0, pending: false};
  const channel = new MessageChannel();
  channel.port1.onmessage = () => {
    p.pending = false; p.paint = performance.now(); p.first ||= p.paint; p.frames++;
  };
  for (const name of ["stroke", "fill", "fillRect", "drawImage"]) {
    const draw = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...args) {
      if (!p.pending) { p.pending = true; channel.port2.postMessage(0); }
      return draw.apply(this, args);
    };
  }
  addEventListener("keydown", e => { p.input = e.timeStamp; }, true);
  p.settle = async (quiet, timeout) => {
    for (const end = performance.now() + timeout; performance.now() < end;) {
      await new Promise(resolve => setTimeout(resolve, 25));
      if (!p.pending && p.paint > p.input && performance.now() - p.paint > quiet)
        return p.paint - p.input;
    }
    return null;
  };
})()"""


def settle(page: Page, quiet_ms: int, timeout_ms: int = 5000) -> float | None:
    """Milliseconds from the last key to the last paint; None if none settled."""
    return page.evaluate("([q, t]) => __probe.settle(q, t)", [quiet_ms, timeout_ms])


def step(page: Page, n: int, quiet_ms: int) -> list[float | None]:
    """Move the first visible slider n times: five steps up, five back, and so on."""
    page.locator("[role=slider]:visible, input[type=range]:visible").first.focus()
    samples = []
    for i in range(n):
        page.keyboard.press("ArrowLeft" if i // 5 % 2 else "ArrowRight")
        samples.append(settle(page, quiet_ms))
    return samples


def drag(page: Page, seconds: float) -> float:
    """Move the first native slider at every frame, to and fro. Returns the pictures painted in a second."""
    return page.evaluate(
        """async (seconds) => {
          const slider = [...document.querySelectorAll("input[type=range]")].find(e => e.offsetParent);
          const [start, frames, end] = [+slider.value, __probe.frames, performance.now() + 1000 * seconds];
          for (let i = 0; performance.now() < end; i++) {
            slider.value = start + Math.abs(i % 40 - 20) - 5;
            slider.dispatchEvent(new Event("input"));
            await new Promise(requestAnimationFrame);
          }
          return (__probe.frames - frames) / seconds;
        }""",
        seconds,
    )
