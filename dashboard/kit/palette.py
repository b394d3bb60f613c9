"""One colour and line style per law, after Okabe and Ito, darkened to read on light and on dark."""

from typing import NamedTuple

from priors import Power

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
LAW_INKS = {
    "HalfNormal": Ink(BLUE, "dashed"),
    "HalfStudentT": Ink(GREEN),
    "HalfCauchy": Ink(ORANGE, "dotted"),
    "TruncatedNormal": Ink(TEAL),
    "InverseGaussian": Ink(GOLD, "dashed"),
    "GIG": Ink(BLUE),
    "PolyaGamma": Ink(PURPLE),
    "Gamma": Ink(ORANGE, "dashed"),
    "InverseGamma": Ink(ROSE, "dashdot"),
    "Exponential": Ink(GOLD, "dotdash"),
    "Normal": GUIDE,
}


def ink_of(law: object) -> Ink:
    """A power of a law keeps the ink of that law."""
    return ink_of(law.base) if isinstance(law, Power) else LAW_INKS.get(type(law).__name__, Ink(TEAL))
