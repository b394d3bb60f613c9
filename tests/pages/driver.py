"""Drive a visit as the browser does, without one."""

import base64
import copy
import csv
import io
import json

import numpy as np

from dashboard.visitor.jobs import progress
from dashboard.web.conversation import Conversation


class Tab:
    def __init__(self, query="", ticking=True, kept=None):
        self.ticking = ticking
        self.conversation = Conversation()
        self.visit, self.wire = self.conversation.visit, self.conversation.wire
        #: As the browser holds them.
        self.kept = dict(kept or {})
        self.send(open=query, kept=kept)

    def send(self, **message):
        """Also sends the ticks that finish its jobs, unless the page is playing."""
        self.visit.handle(message)
        while self.ticking and self.progress and not self.state.playing:
            self.visit.handle({"tick": True})
        self.reply = self.wire.encode(self.visit)
        self.kept |= json.loads(json.dumps(self.wire.sent["kept"]))
        return self

    def copy(self):
        """Another tab that shows this picture, without drawing it again."""
        twin = copy.copy(self)
        twin.conversation = Conversation()
        twin.visit, twin.wire = twin.conversation.visit, twin.conversation.wire
        twin.visit.pages.name = self.visit.page
        twin.visit.pages.pictures = dict(self.visit.pages.pictures)
        twin.kept = dict(self.kept)
        return twin

    def reloaded(self):
        kept = {page: {key: each[key] for key in each if key != "private"} for page, each in self.kept.items()}
        return Tab(self.visit.link, kept=kept)

    def set(self, **values):
        return self.send(set={name.rstrip("_").replace("_", "-"): str(value) for name, value in values.items()})

    def press(self, name):
        return self.send(press=name)

    def upload(self, data):
        data = data.encode() if isinstance(data, str) else data
        self.visit.handle({"piece": base64.b64encode(data).decode(), "start": 0})
        return self.send(upload="table", size=len(data))

    def download(self, card, kind):
        """The rows of a CSV download."""
        text = json.loads(self.send(download=card, format=kind).reply["head"])["file"]["text"]
        return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))

    def report(self, name):
        """The HTML, and the charts that the browser is to draw into it."""
        file = json.loads(self.press(name).reply["head"])["file"]
        return file["html"], file["charts"]

    @property
    def state(self):
        return self.visit.picture.state

    @property
    def frame(self):
        return self.visit.picture.frame

    @property
    def controls(self):
        return list(self.visit.picture.form.controls.values())

    @property
    def progress(self):
        return progress(self.visit.picture)

    @property
    def errors(self):
        return self.state.errors

    @property
    def values(self):
        """Those in force."""
        return self.visit.picture.form.texts

    @property
    def boxes(self):
        """What the controls hold."""
        return self.wire.sent["values"]

    def card(self, name):
        return self.frame.every_card[name]

    def layer(self, card, label):
        """The columns of the layer with this legend entry."""
        return tuple(next(layer for layer in self.card(card).layers if layer.label == label).data.values())

    def height(self, card, label, at):
        return np.interp(at, *self.layer(card, label))

    def row(self, card, name):
        return next(row[1:] for row in self.card(card).rows if row[0] == name)
