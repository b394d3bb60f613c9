"""The choices for a table of studies, and its preview as numbers and a forest plot."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from dashboard.controls.picker import NONE, Picker
from dashboard.controls.preview import Preview, short
from dashboard.kit.axes import Axis
from dashboard.kit.cells import Cell, Interval, Ruler
from dashboard.kit.words import number, rounded
from priors.arrays import Array
from priors.tables.agreement import Z_95
from priors.tables.choices import Choices
from priors.tables.estimates import Effects
from priors.tables.reading import Reading, read_rows
from priors.tables.roles import KINDS, ROLE_WORDS
from priors.tables.studies import MEASURES, meaning_of

#: Each role's control. Three keep the longer names that notebooks use.
NAMES = {role: role for role in ROLE_WORDS} | {"se": "standard-error", "lower": "lower-end", "upper": "upper-end"}
KIND_LABELS = {
    "estimates": "Estimates",
    "counts": "Two-by-two counts",
    "means": "Means and SDs",
    "correlations": "Correlations",
    "proportions": "Proportions",
}
SCALES = {"yes": "Ratios: take logs", "no": "Differences or logs"}
LEVELS = {f"{level:g}": f"{100 * level:g}%" for level in (0.8, 0.89, 0.9, 0.95, 0.975, 0.99)}
LONGEST_HEADING = 12  # past which the role's own name leaves more room
#: What depends on the kind of table, or on its outcome.
PER_KIND = (*(name for role, name in NAMES.items() if role != "label"), "measure", "ratios", "level")


def pick_estimates(picker: Picker, forget: Callable[[], Collection[str]]) -> None:
    ratios, level = picker.said("ratios", SCALES), picker.said("level", LEVELS)
    outcome = picker.said("outcome")
    choices = Choices(
        picker.said_columns(NAMES),
        picker.said("kind", KINDS),
        picker.said("measure", MEASURES),
        int(outcome) if outcome and outcome.isdecimal() else None,
        None if ratios is None else ratios == "yes",
        None if level is None else float(level),
        picker.decimal,
    )
    reading = picker.form.cached((picker.sheet, choices), lambda: read_rows(picker.sheet, choices))
    if picker.said("measure") == NONE and reading.effects and reading.kind == "estimates":
        reading = replace(reading, effects=replace(reading.effects, measure=None))
    preview = Preview(picker, reading)
    if len(reading.outcomes) > 1:
        options = {str(i): name[:80] for i, name in enumerate(reading.outcomes)}
        chosen = NONE if reading.outcome is None else str(reading.outcomes.index(reading.outcome))
        picker.choice("outcome", "Outcome", {NONE: "(choose)"} | options, chosen, [*PER_KIND, "kind", "page"])
    if reading.outcome is not None:
        _controls(picker, reading)
    picker.decimal_control()
    preview.buttons(reading.studies, forget)
    if reading.effects:
        preview.show(
            _as_read(preview, reading, reading.effects), [_direction(reading, reading.effects), *reading.notes]
        )
    else:
        roles = (role for role in (*KINDS[reading.kind].roles, "label") if role in reading.columns)
        preview.show(preview.as_written({reading.columns[role]: _label(role) for role in roles}), [])


def _controls(picker: Picker, reading: Reading) -> None:
    kind, effects = KINDS[reading.kind], reading.effects
    picker.choice("kind", "Kind", KIND_LABELS, reading.kind, PER_KIND)
    measures = {key: MEASURES[key][0].upper() + MEASURES[key][1:] for key in kind.measures}
    measure = effects.measure if effects else None
    if reading.kind == "estimates":
        picker.choice("measure", "Measure", {NONE: "(other, or unknown)"} | measures, measure or NONE)
        scale = NONE if effects is None else "yes" if effects.ratios else "no"
        picker.choice("ratios", "They are", {NONE: "(work it out)"} | SCALES, scale)
    elif len(measures) > 1:
        picker.choice("measure", "Measure", measures, measure or "")
    if effects and effects.level and not effects.values.keys() & {"se", "variance"}:
        level = f"{effects.level:g}"
        picker.choice("level", "Intervals", LEVELS | {level: f"{100 * effects.level:g}%"}, level)
    if "n1" in kind.roles and effects:
        columns = {role: str(reading.columns.get(role, NONE)) for role in kind.roles}
        swapped = {NAMES[role.translate(str.maketrans("12", "21"))]: column for role, column in columns.items()}
        picker.button("swap", "Swap the groups", swapped | {"kind": reading.kind})
    for role in kind.roles:
        picker.column(NAMES[role], _label(role), reading.sheet, reading.columns.get(role), keep={"kind": reading.kind})
    picker.column("label", "Labels", reading.sheet, reading.columns.get("label"))


def _label(role: str) -> str:
    words = ROLE_WORDS[role].removeprefix("the ").replace(" of group", "")
    return words[0].upper() + words[1:]


def _direction(reading: Reading, effects: Effects) -> str:
    first, second = reading.arms
    if not first:
        return ""
    role = next((role for role in ("events", "mean") if f"{role}1" in effects.values), "")
    one, two = (f" ({short(reading.sheet.names[reading.columns[role + arm]])})" if role else "" for arm in "12")
    if effects.log_ratio:
        return f"The numerator is “{first}”{one}, and the denominator “{second}”{two}."
    return f"Each difference is “{first}”{one} less “{second}”{two}."


def _as_read(preview: Preview, reading: Reading, effects: Effects) -> list[tuple[Cell, Sequence[Cell]]]:
    rows = slice(preview.shown.start, preview.shown.stop)
    columns: list[tuple[Cell, Sequence[Cell]]] = []
    for role, values in effects.values.items():
        column = reading.columns[role]
        pairs = zip(values[rows].tolist(), preview.texts(column), strict=True)
        name = reading.sheet.names[column]
        columns.append(
            (
                name if len(name) <= LONGEST_HEADING else _label(role),
                [text if math.isnan(x) else _plain(x) for x, text in pairs],
            )
        )
    y, se = effects.y.values[rows], effects.se.values[rows]
    axis = _axis(y, se, effects.log_ratio)
    ends = np.column_stack([y - Z_95 * se, y, y + Z_95 * se])
    shown = np.exp(ends.clip(-700, 700)) if effects.log_ratio else ends
    known = np.isfinite(y + se)
    texts = [_interval_text(*row) for row in shown.tolist()]
    meaning = meaning_of(effects.measure, effects.log_ratio)
    return [
        ("study", [short(label) for label in reading.labels[rows]]),
        (f"{meaning} [95%]", [text if ok else "" for text, ok in zip(texts, known, strict=True)]),
        (
            Ruler.along(axis),
            [
                Interval.along(axis, low, mid, high, 0) if ok else ""
                for (low, mid, high), ok in zip(ends.tolist(), known, strict=True)
            ],
        ),
        *columns,
    ]


def _interval_text(low: float, centre: float, high: float) -> str:
    first, second, third = (number(value, 3, beside=high - low) for value in (centre, low, high))
    return f"{first} [{second}, {third}]"


def _plain(value: float) -> str:
    """With no commas, which would hide how the decimal mark was taken."""
    return (f"{value:.0f}" if 1e5 <= abs(value) < 1e12 else f"{value:.5g}").replace("-", "−")


def _axis(y: Array, se: Array, log_ratio: bool) -> Axis:
    """It holds every estimate and the null, so that a stray row stands out. The widest intervals may run off it."""
    known = np.isfinite(y + se)
    margin = Z_95 * np.median(se[known]) if known.any() else 1.0
    low, high = y[known].min(initial=0) - margin, y[known].max(initial=0) + margin
    places = [0.8 * low, 0.0, 0.8 * high]
    if log_ratio:
        digits = 1 if high - low > 2 else 2 if high - low > 0.3 else 3
        marks = [
            (math.log(ratio), number(ratio))
            for ratio in (rounded(math.exp(np.clip(x, -700, 700)), digits) for x in places)
        ]
    else:
        marks = [(x, number(x)) for x in (rounded(x, 1) for x in places)]
    apart = [(x, text) for x, text in marks if x == 0 or (abs(x) > 0.2 * (high - low) and low < x < high)]
    return Axis("", low, high, marks=tuple(dict.fromkeys(apart)))
