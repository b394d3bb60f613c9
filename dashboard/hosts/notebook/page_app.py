"""A page as a Panel component: widgets and `param` state, beside plots that follow them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import holoviews as hv
import panel as pn
import param

from dashboard.kit.cards import Chart, Code, Table
from dashboard.kit.words import from_text
from dashboard.render.layouts import layout, overlays
from dashboard.render.markup import code_html, paragraph, table_html
from dashboard.render.templates import structure_of
from dashboard.visitor.events import NO_CONTROL, Beat, Event, Set, update
from dashboard.visitor.jobs import finished
from dashboard.visitor.links import write_link
from dashboard.visitor.opening import link_of
from dashboard.visitor.picture import Picture

from .pages import as_control_text, charts_of, identifier_of, picture_of
from .widgets import Widgets, text_pane

BEAT_MS = 700  # while a page plays. It leaves time between pictures to hear Pause


def app(page: str, data: Any = None, **controls: Any) -> "PageApp":
    """The page as a Panel viewable. It takes what `plots` does, and each control is one of its parameters."""
    picture = picture_of(page, data, controls)
    # Controls come and go, so each app has a class of its own to add their parameters to.
    own_class: type[PageApp] = type("PageApp", (PageApp,), {})
    return own_class(picture)


class PageApp(pn.viewable.Viewer):
    """Set a control's parameter to move it, or watch one to follow it."""

    sentence = param.String(constant=True, doc="What the plots now show")
    link = param.String(constant=True, doc="The query that gives this picture in the dashboard")
    errors = param.Dict({}, constant=True, doc="By control, why its value has not been applied")
    plots = param.Dynamic(constant=True, doc="A holoviews.Layout of the charts as they are now")

    def __init__(self, picture: Picture) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._picture = picture
        self._showing = False
        self._widgets = Widgets(self._handle)
        #: The Panel widget of each control, by the name of its parameter.
        self.widgets = self._widgets.by_identifier
        self._pipes: dict[str, Any] = {}
        self._structure: object = None
        self._player: Any = None
        self._heading = text_pane()
        self._tables = text_pane()
        self._charts = pn.pane.HoloViews()
        self._view = pn.Row(self._widgets.column, pn.Column(self._heading, self._charts, self._tables))
        self._show()

    def __panel__(self) -> Any:
        return self._view

    def _handle(self, event: Event) -> None:
        if not self._showing:
            self._picture = finished(update(self._picture, event))
            self._show()

    def _show(self) -> None:
        page, state, _, _, frame = picture = self._picture
        charts = charts_of(picture)
        with pn.io.hold():
            with self._deaf():
                self._widgets.show(picture)
            self._show_charts(charts)
            lines = (
                paragraph(page.question, "h3"),
                paragraph(frame.sentence),
                paragraph(state.errors.get(NO_CONTROL, "")),
            )
            self._heading.object = "".join(lines)
            cards = frame.every_card.values()
            tables = [table_html(card) for card in cards if isinstance(card, Table)]
            self._tables.object = "".join([*tables, *(code_html(card) for card in cards if isinstance(card, Code))])
        self._play(state.playing)
        # Last, so that a watcher sees the whole of the new state, and may change it again.
        values = {
            identifier_of(name): self._parameter(name) for name in picture.values if name in picture.form.controls
        }
        with param.parameterized.batch_call_watchers(self), param.parameterized.edit_constant(self):
            link = write_link(link_of(picture))
            self.param.update(values, sentence=frame.sentence, link=link, errors=dict(state.errors))
            # It takes a third of a move's time, so it waits to be read, unless it is watched.
            plots = cache(lambda: layout(overlays(charts).values()))
            self.plots = plots() if "plots" in self.param.watchers else plots

    def _show_charts(self, charts: dict[str, Chart]) -> None:
        """New data go down pipes into the figures on show. Only a new structure is rendered afresh."""
        plots = overlays(charts, live=True)
        structure = [
            (name, structure_of(chart), [layer.style for layer in chart.layers], chart.x.label, chart.y.label)
            for name, chart in charts.items()
        ]
        if structure == self._structure:
            for name, plot in plots.items():
                self._pipes[name].send(plot)
            return
        self._structure = structure
        self._pipes = {name: hv.streams.Pipe(data=plot) for name, plot in plots.items()}
        maps = [hv.DynamicMap(lambda data: data, streams=[pipe]) for pipe in self._pipes.values()]
        self._charts.object = layout(maps) if maps else None  # an empty layout cannot be rendered

    def _parameter(self, name: str) -> Any:
        """The value of a control's parameter, which is declared if it is new. A refused value stays as it was given."""
        control = self._picture.form.controls[name]
        identifier = identifier_of(name)
        value = self._typed(name)
        if identifier not in self.param:
            kind = {"number": param.Number, "toggle": param.Boolean}.get(control["kind"], param.Parameter)
            self.param.add_parameter(identifier, kind(default=value, label=control["label"], allow_None=True))
            self.param.watch(partial(self._moved, name), identifier)
        return getattr(self, identifier) if name in self._picture.state.pending else value

    def _typed(self, name: str) -> Any:
        """The value in force."""
        kind = self._picture.form.controls[name]["kind"]
        text = self._picture.form.texts[name]
        if kind == "number":
            return from_text(text) if text else None
        return text == "yes" if kind == "toggle" else text

    def _moved(self, name: str, event: Any) -> None:
        text = as_control_text(event.new)
        if text != self._picture.values.get(name):
            self._handle(Set({name: text}))

    def _play(self, playing: bool) -> None:
        if playing and not self._player:
            self._player = pn.state.add_periodic_callback(lambda: self._handle(Beat()), BEAT_MS)
        elif self._player and not playing:
            self._player.stop()
            self._player = None

    @contextmanager
    def _deaf(self) -> Iterator[None]:
        """Widgets report being set as they do being moved."""
        self._showing = True
        try:
            yield
        finally:
            self._showing = False
