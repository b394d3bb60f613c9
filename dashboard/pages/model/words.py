"""The live sentence, and the tables."""

import math

import numpy as np

from dashboard.controls.notation import LONGEST_LABEL, law_label
from dashboard.kit.cards import Table
from dashboard.kit.words import law_name, number
from priors.arrays import Array
from priors.regression import Draws, Plausibility
from priors.regression.roles import Prior, meaning_of
from priors.regression.shrinkage import Shrinkage

from .roles import label_of


def about(share: float) -> str:
    """To the figures that a few hundred draws support."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{100 * share:.{0 if 0.0995 <= share < 0.99 or share in (0, 1) else 1}f}%"


def subject(draws: Draws) -> str:
    response = draws.design.formula.response[:24]
    return f"chance of {response}" if draws.family.of_chances else response


def gap_words(draws: Draws, gaps: Array) -> str:
    """Their median."""
    median = np.sort(gaps)[gaps.size // 2]
    if draws.family.link == "log":
        return f"×{number(median, 2, beside=median - 1)}" if math.isfinite(median) else "over ×10³⁰⁸"
    if draws.family.of_chances:
        return f"{number(100 * median, 2)} points" if median >= 0.001 else "under 0.1 points"
    return number(median, 2)


def r2_words(r2: float) -> str:
    return "over 0.99" if r2 > 0.99 else "under 0.01" if 0 < r2 < 0.01 else f"{r2:.2f}"


def remedy_waits(check: Plausibility) -> bool:
    """Under a shrinkage prior, the remedy takes a run of simulations, so it waits for the press."""
    return isinstance(check.draws.priors.get("b"), Shrinkage)


def sentence(check: Plausibility, target: float, remedy: dict[str, Prior] | None, overflow: float) -> str:
    draws = check.draws
    what = f"{'chances' if draws.family.of_chances else 'values'} of {draws.design.formula.response[:24]}"
    low, high = (number(end, 6) for end in (check.low, check.high))
    where = f"outside {low} to {high}"
    if math.isinf(check.low) != math.isinf(check.high):
        where = f"above {high}" if math.isinf(check.low) else f"below {low}"
    said = f"These priors put {about(check.outside)} of the {what} {where}{_verdict(check, target, remedy)}"
    if overflow:
        said += f" In {_overflow_words(draws, overflow)} of the draws a count overflows, passing 9×10¹⁸."
    return said


def _overflow_words(draws: Draws, overflow: float) -> str:
    """A row outside a sample may overflow too."""
    is_sample = draws.design.weights.max() > 1
    return f"{about(overflow)} or more" if is_sample else about(overflow)


def _verdict(check: Plausibility, target: float, remedy: dict[str, Prior] | None) -> str:
    goal = f"your target of {number(100 * target)}%"
    if check.outside <= target:
        return f", which meets {goal}."
    if not remedy and check.at_centres > target:
        return f". Move them or widen the range: even at the priors' centres, {about(check.at_centres)} are outside."
    culprit = next(iter(check.without))
    said = f". The prior on {meaning_of(culprit)[:60]} is most to blame"
    if not remedy and remedy_waits(check):
        return f"{said}."
    if not remedy:
        advice = ": the tails need a larger ν" if check.tails_too_heavy(target) else ""
        return f"{said}, and no sensible scale would meet {goal}{advice}."
    names = {key: law_name(prior) for key, prior in remedy.items()}
    readable = len(names) <= 2 and all(len(name) <= LONGEST_LABEL for name in names.values())
    if list(names) == [culprit]:
        return f"{said}: {names[culprit] if readable else 'narrowing it'} would meet {goal}."
    offers = " and ".join(f"{name} on {meaning_of(key)[:60]}" for key, name in names.items())
    return f"{said}, and {offers if readable else f'narrowing {len(names)} of the priors'} would meet {goal}."


def blame_table(check: Plausibility) -> Table:
    priors = check.draws.priors
    rows = [[label_of(key)[:40], law_label(priors[key]), about(share)] for key, share in check.without.items()]
    return Table("", ["Most to blame first", "prior", "outside without it"], rows)


def numbers_table(check: Plausibility, r2: float, overflow: float, gaps: dict[str, Array]) -> Table:
    draws = check.draws
    rows = [
        ["Outside", about(check.outside)],
        ["Below", about(check.below)],
        ["Above", about(check.above)],
        ["Median R²", r2_words(r2)],
        *([["Draws that overflow", _overflow_words(draws, overflow)]] if draws.family.link == "log" else []),
        *([f"Median gap by {name[:24]}", gap_words(draws, each)] for name, each in gaps.items()),
    ]
    error = 100 * math.sqrt(0.25 / draws.noise.draws)
    note = f"From {draws.noise.draws:,} draws, so a share has a standard error of at most {error:.2g} points."
    return Table("In numbers", ["", "value"], rows, notes=[note])
