"""The controls for all of a model but its priors: the family, the formula and the predictors."""

from functools import partial
from typing import NamedTuple

from dashboard.kit.cards import Table
from dashboard.kit.fields import FieldError
from dashboard.kit.form import Form
from dashboard.kit.shelf import shelf_names
from dashboard.kit.state import Change
from priors.arrays import Array
from priors.errors import InputError
from priors.regression import Regression
from priors.regression.defaults import observed_response
from priors.regression.families import Family
from priors.regression.parser import parse_formula
from priors.regression.variables import Columns

from .description import Description, description_controls
from .examples import EXAMPLES, FAMILIES, Example, example_for
from .sources import OWN, set_aside, source_control, unset_priors
from .table import SheetColumns, table_controls

#: Of a longer table, the plots use a sample.
MOST_ROWS = 128
#: So that no link or table takes much of a shared server.
MOST_SLOPES, MOST_CELLS = 500, 5_000_000
HINT = "y ~ x1 + x2 + (1 + x1 | clinic)"


class Structure(NamedTuple):
    #: Without priors, on all the rows and on the sample.
    whole: Regression
    sample: Regression
    own: bool
    #: The response, if the visitor has asked for it.
    observed: Array | None
    preview: Table | None


def structure_controls(form: Form) -> Structure:
    def start(example: Example) -> Change:
        """It replaces the described model, and not that of the visitor's table."""
        if own:
            return Change({**set_aside(form).values, "family": example.family}, form.all_but(["paste"]), refit=True)
        kept = ["paste", *shelf_names(OWN, form.state.texts)]
        return Change({"family": example.family}, form.all_but(kept), refit=True)

    for name, example in EXAMPLES.items():
        form.button(name, example.label, partial(start, example))
    family = _family_control(form)
    form.section("Predictors", folded=True)
    own = source_control(form)
    table = form.state.data.table if own and isinstance(form.state.data.table, SheetColumns) else None
    with form.private(own):
        first = table.formula if table else example_for(family).formula
        text = form.line("formula", "Formula", first, str, HINT, then=lambda _: Change(forget=["against"], refit=True))
    try:
        parsed = form.cached((text, table), lambda: parse_formula(text, table.sheet.names if table else ()))
        if family.name == "binomial" and parsed.trials is None:
            trials = form.whole("trials", "Trials in a row", 10, (), 1, 10**9)
            text = f"`{parsed.response}` | trials({trials}) ~{text.partition('~')[2]}"
        source = table or description_controls(form, parsed)
        whole, sample = form.cached((text, family, source), lambda: _built(text, source, family))
    except FieldError:
        raise
    except InputError as error:
        raise FieldError("formula", str(error)) from None
    observed = _observed(form, whole, table) if table and parsed.response in whole.headings else None
    return Structure(whole, sample, own, observed, table_controls(form, parsed))


def _family_control(form: Form) -> Family:
    """On another scale the priors start afresh, but for those that the visitor has set."""

    def switch(chosen: str) -> Change:
        if example_for(FAMILIES[chosen][1]) is example_for(family):
            return Change()
        return Change(forget=unset_priors(form), refit=True)

    family = FAMILIES[form.choice("family", "Family", {key: each[0] for key, each in FAMILIES.items()}, then=switch)][1]
    return family


def _built(text: str, source: SheetColumns | Description, family: Family) -> tuple[Regression, Regression]:
    data = source.table() if isinstance(source, Description) else source
    whole = Regression(text, data, family.name, link=family.link, drop_incomplete=True, most_cells=MOST_CELLS)
    if (slopes := len(whole.design.columns)) > MOST_SLOPES:
        raise InputError(f"That makes {slopes:,} slopes, and this page takes {MOST_SLOPES}. For more, see Sparsity")
    return whole, whole.with_rows(MOST_ROWS)


def _observed(form: Form, model: Regression, data: Columns) -> Array | None:
    response = model.design.formula.response
    with form.private():
        if not form.toggle("observed", f"Use the observed {response[:24]}"):
            return None
    return form.cached((model, "observed"), lambda: observed_response(model, data))
