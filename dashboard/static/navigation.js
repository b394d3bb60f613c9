// The pages in their groups. Each group is a menu, and where there is room the open page's group lies flat, as tabs.
import {$} from "dom.js"

export class Navigation {
  groups = [...document.querySelectorAll("nav .pages")]

  constructor(send) {
    for (const group of this.groups) group.firstElementChild.onclick = ({currentTarget}) =>
      this.#unfold(currentTarget.ariaExpanded === "true" ? null : group)
    addEventListener("pointerdown", ({target}) => target.closest?.("nav .pages") || this.#unfold(null))
    addEventListener("focusin", ({target}) => target.closest?.("nav .pages") || this.#unfold(null))
    addEventListener("keydown", ({key}) => {
      if (key !== "Escape") return
      $("nav [aria-expanded=true]")?.focus()
      this.#unfold(null)
    })
    addEventListener("click", (event) => {
      const page = event.target.closest?.("a[data-page]")?.dataset.page
      if (!page || event.ctrlKey || event.metaKey || event.shiftKey) return
      event.preventDefault()
      this.#unfold(null)
      send({page})
    })
  }

  show(name) {
    for (const link of document.querySelectorAll("nav a[data-page]")) link.ariaCurrent = link.dataset.page === name ? "page" : null
    for (const group of this.groups) group.classList.toggle("current", Boolean(group.querySelector("[aria-current]")))
    scrollTo(0, 0)
  }

  #unfold(chosen) {
    for (const group of this.groups) group.firstElementChild.ariaExpanded = group === chosen
  }
}
