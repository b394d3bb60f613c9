"""A visitor's words stay words in a figure."""

import re

#: What XML cannot hold, and so would make an SVG invalid.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
#: The first character of each mark that makes Bokeh typeset what follows.
MATHEMATICS = re.compile(r"\$(?=\$)|\\(?=[\[(])")
WORD_JOINER = "\u2060"  # which has no width


def printable(text: str) -> str:
    """For a label among the data, which is never typeset."""
    return UNPRINTABLE.sub("\ufffd", text)


def as_text(text: str) -> str:
    """For a title, an axis or a legend."""
    return MATHEMATICS.sub(lambda mark: mark[0] + WORD_JOINER, printable(text))
