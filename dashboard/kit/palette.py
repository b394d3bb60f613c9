"""The colours that laws name, after Okabe and Ito, darkened to read on light and on dark."""

from typing import NamedTuple

from priors.distribution import Styled

BLUE, ORANGE, GREEN, PURPLE, GOLD, TEAL, ROSE, GREY = (
    "#2b7bd0", "#d55e00", "#009468", "#a865c9", "#a88300", "#1696ab", "#d1548f", "#7f8893"
)  # fmt: skip
CYCLE = (BLUE, ORANGE, GREEN, PURPLE, GOLD, TEAL, ROSE, GREY)


class Ink(NamedTuple):
    color: str
    dash: str = "solid"


#: Becomes the colour of the text, in either theme. For estimates laid over an exact curve.
TEXT = Ink("#000000")
GUIDE = Ink(GREY, "dashed")
NAMED = dict(zip(("blue", "orange", "green", "purple", "gold", "teal", "rose", "grey"), CYCLE, strict=True))


def ink_of(law: Styled) -> Ink:
    return Ink(NAMED[law.color], law.dash)
