"""Panel widgets for the controls that a page declares."""

from collections.abc import Callable
from typing import Any, NamedTuple

import panel as pn

from dashboard.kit.words import from_text, to_text
from dashboard.render.markup import paragraph
from dashboard.render.text import as_text
from dashboard.visitor.events import Event, Press, Set, Upload
from dashboard.visitor.picture import Picture

from .pages import as_control_text, identifier_of

WIDTH, BOX = 260, 80
SIZE = {"width": WIDTH, "margin": (2, 8)}


def text_pane(**options: Any) -> Any:
    return pn.pane.HTML(disable_math=True, **options)


class Made(NamedTuple):
    kind: str
    widget: Any
    #: Beside a slider, where a value can be typed.
    box: Any
    message: Any
    view: Any


class Widgets:
    def __init__(self, handle: Callable[[Event], None]) -> None:
        self.column = pn.Column(width=WIDTH + 20)
        self.by_identifier: dict[str, Any] = {}
        self._handle = handle
        self._made: dict[str, Made] = {}
        self._sections: dict[str, Any] = {}

    def show(self, picture: Picture) -> None:
        """Widgets are kept while their controls are, so that none is taken from under the pointer."""
        top: list[Any] = []
        groups = [(self.column, top)]
        self.by_identifier.clear()
        for name, control in picture.form.controls.items():
            if control["kind"] == "section":
                if name not in self._sections:
                    folded = control["folded"] or control["aside"]
                    self._sections[name] = pn.Card(title=control["label"], collapsed=folded, width=WIDTH + 18, margin=1)
                top.append(self._sections[name])
                groups.append((self._sections[name], []))
            elif control["kind"] not in ("jump", "report", "link", "share"):  # which need the served page's scripts
                if name not in self._made or self._made[name].kind != control["kind"]:
                    self._made[name] = self._make(control)
                _describe(self._made[name], control, picture)
                self.by_identifier[identifier_of(name)] = self._made[name].widget
                groups[-1][1].append(self._made[name].view)
        for group, views in groups:
            if group.objects != views:
                group.objects = views
            group.visible = bool(views)

    def _make(self, control: dict[str, Any]) -> Made:
        kind = control["kind"]
        name = control["name"]

        def moved(event: Any) -> None:
            self._handle(Set({name: as_control_text(event.new)}))

        widget: Any
        box = None
        match kind:
            case "number" if control["stops"]:
                widget = pn.widgets.DiscreteSlider(options=list(control["stops"]), width=WIDTH - BOX - 8, margin=(2, 8))
                box = pn.widgets.TextInput(width=BOX, margin=(2, 0), align="end")
                box.param.watch(moved, "value")
            case "number" | "text" | "chips":
                widget = pn.widgets.TextInput(placeholder=control.get("hint", ""), **SIZE)
            case "area":
                widget = pn.widgets.TextAreaInput(
                    placeholder=control["hint"], max_length=control["longest"] + 1, **SIZE
                )
            case "choice":
                widget = pn.widgets.Select(**SIZE)
            case "toggle":
                widget = pn.widgets.Checkbox(**SIZE)
            case "button":
                widget = pn.widgets.Button(on_click=lambda _: self._handle(Press(name)), **SIZE)
            case "upload":
                widget = pn.widgets.FileInput(**SIZE)
                widget.param.watch(lambda event: event.new and self._handle(Upload(name, event.new)), "value")
            case _:
                widget = text_pane(**SIZE)
        if kind in ("number", "text", "chips", "area", "choice", "toggle"):
            widget.param.watch(moved, "value")
        message = text_pane(styles={"color": "#b3261e"}, **SIZE)
        return Made(kind, widget, box, message, pn.Column(pn.Row(widget, box) if box else widget, message, margin=0))


def _describe(made: Made, control: dict[str, Any], picture: Picture) -> None:
    kind, widget, box, message, _ = made
    name = control["name"]
    error = picture.state.errors.get(name, "")
    text = picture.values.get(name, "")
    message.param.update(object=paragraph(error), visible=bool(error))
    if kind == "note":
        widget.object = paragraph(control["label"])
        return
    widget.param.update(label=as_text(control["label"]), disabled=control.get("disabled", False))
    if box and not picture.form.texts[name]:
        box.value = text
    elif box:
        # A typed value may lie between the stops, or beyond them.
        value = from_text(picture.form.texts[name])
        widget.param.update(options={to_text(stop): stop for stop in sorted({*control["stops"], value})}, value=value)
        box.value = text
    elif kind == "choice":
        options = {label: key for key, label, _ in control["options"]}
        if len(options) < len(control["options"]):  # a table may have two columns of one name
            options = {f"{label} ({key})": key for key, label, _ in control["options"]}
        widget.param.update(options=options, value=text if text in options.values() else picture.form.texts[name])
    elif kind == "toggle":
        widget.value = text == "yes"
    elif kind in ("number", "text", "chips", "area"):
        widget.value = text
