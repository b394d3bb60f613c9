"""Code that `snippet` writes as a sum of pieces. It opens with a comment that names the law."""

import re
from contextlib import suppress

from ..errors import InputError
from ..snippets import LIBRARIES, snippet
from . import python
from .findings import Findings, Reading

CAPTION = re.compile(r"\s*+(?:#|//) In Priors, (\w++) is (.++(?:\s++(?:#|//)   .++)*+)")
COMMENT_START = re.compile(r"\s++(?:#|//)")
BRMS_PLACE = re.compile(r'class = "(\w+)"(?:, coef = "([^"]+)")?')


def read_captioned(text: str) -> Reading | None:
    """The comment is believed only if that law gives this very code, so an edited number is never overlooked."""
    if not (caption := CAPTION.match(text)):
        return None
    name, law = caption.groups()
    findings = Findings("\n" * text.count("\n", 0, caption.start(1)) + f"{name} = {COMMENT_START.sub('', law)}")
    python.read(findings, "priors")
    role = None
    if place := BRMS_PLACE.search(text):
        role = f"b_{place[2]}" if place[2] else place[1]
    for prior in findings.priors[:1]:
        for library in LIBRARIES:
            with suppress(InputError):
                if snippet(prior.law, library, name, role).split() == text.split():
                    return Reading([prior._replace(role=place[1] if place else "")], (), library)
    return None
