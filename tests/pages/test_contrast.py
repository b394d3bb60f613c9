"""WCAG AA: 4.5 to 1 for text, and 3 to 1 for lines and the edges of controls."""

import re

import numpy as np
import pytest

from dashboard.kit.palette import CYCLE

from ..browser.harness import ROOT


def contrast(*colours):
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    luminance = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]
    return (luminance.max() + 0.05) / (luminance.min() + 0.05)


@pytest.mark.parametrize("blocks", [1, 2], ids=["light", "dark"])
def test_both_themes(blocks):
    declarations = "".join((ROOT / "dashboard" / "templates" / "priors.css").read_text("utf-8").split("}")[:blocks])
    theme = dict(re.findall(r"--([\w-]+): (#\w{6})", declarations))
    for text in ("ink", "soft", "accent", "fault"):
        assert min(contrast(theme[text], theme[ground]) for ground in ("paper", "ground", "wash")) >= 4.5, text
    assert contrast(theme["on-accent"], theme["accent"]) >= 4.5
    assert min(contrast(colour, theme["paper"]) for colour in (*CYCLE, theme["edge"])) >= 3
