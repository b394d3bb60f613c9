"""Drive a visit as the browser does, without one."""

import base64
import csv
import io
import json

import numpy as np

from dashboard.hosts.server.wire import Wire
from dashboard.visitor.visit import Visit


class Tab:
    def __init__(self, query="", ticking=True):
        self.ticking = ticking
        self.visit, self.wire = Visit(), Wire()
        self.send(open=query)

    def send(self, **message):
        """Also sends the ticks that finish a job, unless it is one that plays on."""
        self.visit.handle(message)
        while self.ticking and self.frame.progress is not None and not self.frame.pause_ms:
            self.visit.handle({"tick": True})
        self.reply = self.wire.encode(self.visit)
        return self

    def set(self, **values):
        return self.send(set={name.replace("_", "-"): str(value) for name, value in values.items()})

    def press(self, name):
        return self.send(press=name)

    def upload(self, data):
        data = data.encode() if isinstance(data, str) else data
        return self.send(upload="table", size=len(data), base64=base64.b64encode(data).decode())

    def download(self, card, kind):
        """The rows of a CSV download."""
        text = json.loads(self.send(download=card, format=kind).reply["head"])["file"]["text"]
        return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))

    @property
    def frame(self):
        return self.visit.state.frame

    @property
    def errors(self):
        return self.visit.state.errors

    @property
    def values(self):
        return self.visit.state.form.texts

    def card(self, name):
        return {**self.frame.cards, **self.frame.extras}[name]

    def layer(self, card, label):
        """The columns of the layer with this legend entry."""
        return tuple(next(layer for layer in self.card(card).layers if layer.label == label).data.values())

    def height(self, card, label, at):
        return np.interp(at, *self.layer(card, label))

    def row(self, card, name):
        return next(row[1:] for row in self.card(card).rows if row[0] == name)
