"""The choices for a regression's table."""

from collections.abc import Callable, Collection

from dashboard.controls.picker import Picker
from dashboard.controls.preview import Preview
from priors.tables.regression import MOST_LEVELS_UNASKED, RegressionReading, Terms, read_regression
from priors.tables.sheet import listed

ROLES = {role: role for role in ("response", "trials", "failures")}


def pick_design(picker: Picker, forget: Callable[[], Collection[str]]) -> None:
    sheet = picker.sheet
    every = range(len(sheet.names))
    terms = Terms(
        picker.said_columns(ROLES),
        tuple((i, text == "yes") for i in every if (text := picker.said(f"x{i}"))),
        tuple(i for i in every if picker.said(f"coded{i}") == "yes"),
        0 if picker.said("event") == "0" else 1,
        picker.decimal,
    )
    reading = picker.form.cached((sheet, terms), lambda: read_regression(sheet, terms))
    preview = Preview(picker, reading)

    columns = reading.columns
    picker.column("response", "Response", sheet, columns.get("response"), ["event"])
    if len(levels := reading.levels.get(columns.get("response", -1), ())) == 2:
        picker.choice("event", "Counts as 1", {str(i): level[:40] for i, level in enumerate(levels)}, "1")
    picker.column("trials", "Trials", sheet, columns.get("trials"), ["failures"])
    picker.column("failures", "or Failures", sheet, columns.get("failures"), ["trials"])
    free = [i for i in every if i not in columns.values() and sheet.samples[i]]
    picker.form.note("predictors", "Predictors:")
    for i in free:
        name = sheet.names[i][:24]
        if picker.toggle(f"x{i}", name, i in reading.predictors) and _may_be_codes(reading, i):
            picker.toggle(f"coded{i}", f"{name} as categories")
    picker.decimal_control()
    preview.buttons(reading.design, forget)

    roles = {i: role.capitalize() for role, i in columns.items()} | dict.fromkeys(reading.predictors, "Predictor")
    unused = [sheet.names[i] for i in free if i not in reading.predictors]
    preview.show(preview.as_written(roles), [*_codings(reading), *([f"Not used: {listed(unused)}."] if unused else [])])


def _may_be_codes(reading: RegressionReading, column: int) -> bool:
    cells = reading.sheet.samples[column]
    return all(map(str.isdecimal, cells)) and 2 < len(set(cells)) <= min(len(cells) / 2, MOST_LEVELS_UNASKED)


def _codings(reading: RegressionReading) -> list[str]:
    notes = []
    for column, levels in list(reading.levels.items())[:6]:
        name = reading.sheet.names[column][:24]
        if column != reading.columns["response"]:
            notes.append(f"“{name}” compares {listed(levels[1:], 3)} with “{levels[0][:24]}”.")
        elif len(levels) == 2:
            notes.append(f"The event is “{name}” = {levels[reading.terms.event][:24]}.")
    return notes
