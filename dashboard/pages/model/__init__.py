"""What a regression's priors say about the data, before it is fitted."""

import numpy as np

from dashboard.controls.common import seed_control
from dashboard.controls.onward import look_texts
from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Code, Frame, Grid, Page
from dashboard.kit.fields import PER_CENT, FieldError
from dashboard.kit.form import Form, refit
from dashboard.kit.state import Change
from dashboard.kit.words import number
from priors.errors import InputError
from priors.parameters import EXTENDED_REAL
from priors.regression import Noise, Plausibility, Regression
from priors.regression.roles import Prior
from priors.regression.shrinkage import Shrinkage
from priors.regression_code import WRITERS
from priors.scalar import Scalar
from priors.snippets import snippet

from .charts import body_of, curves_chart, groups_chart, outcomes_chart, r2_chart
from .examples import EXAMPLES, Example, example_for
from .presets import PRESETS, paste_controls, preset_controls
from .roles import RoleControls, label_of, texts_of
from .structure import Structure, structure_controls
from .words import blame_table, numbers_table, remedy_waits, sentence, subject

DRAWS, MOST_DRAWS = 500, 4000
#: In sds. A mean of 1 or less, as of an intercept or a category, adds no more than an intercept does.
OFF_CENTRE = 2
FORMULAS = (
    r"\eta_i = \text{Intercept} + \sum_j b_j (x_{ij} - \bar x_j) + \sum_k u_{g(i),k} \, z_{ik} + \text{offset}_i",
    r"u_g \sim N(0, \text{diag}(sd) \, \text{cor} \, \text{diag}(sd)), \quad E(y_i) = \text{link}^{-1}(\eta_i)",
    r"R^2 = \frac{\text{var}(\text{fit})}{\text{var}(\text{fit}) + \text{residual variance}}",
)
STORY = (
    "Priors act together, and on a scale that is seldom the outcome's. So draw every parameter from its prior, and "
    "look at the data that the model then expects. If those are absurd, the priors say what you do not believe.",
    "The intercept is the linear predictor at the predictors' means, as in brms and Bambi. A slope is for one unit of "
    "its predictor, so the same prior is far wider for age in years than for a standardised score. Slopes that vary "
    "by group use the predictors as given, and a mean far from zero makes the groups differ more.",
    "A prior is blamed by holding its parameters at their centre, and seeing how much is still outside the range. "
    "The plausible range is a check on the priors, and is no part of the model.",
)


def show(form: Form, axes: Axes) -> Frame:
    structure = structure_controls(form)
    example = example_for(structure.whole.family)
    with form.private(structure.own):
        form.section("Plausible outcomes")
        plausible = _range_controls(form, structure.whole, example)
        form.section("Laws, and more sliders", folded=True)
        roles = RoleControls(form, structure.sample, example.priors, plausible)
        form.section("Presets", folded=True)
        notes = preset_controls(form, structure, plausible)
    paste_controls(form, structure.whole)
    form.section("Plots and target", folded=True)
    predictor = _predictor_control(form, structure)
    target = form.number("target", "Target: % outside", 5, (), PER_CENT) / 100
    count = form.whole("draws", "Draws", DRAWS, (), 50, MOST_DRAWS)
    seed = seed_control(form)

    noise = form.cached((structure.sample, count, seed), lambda: Noise(count, seed, stratified=True))
    model = structure.whole.with_priors(roles.priors)
    draws = structure.sample.with_priors(roles.priors).simulate_from(noise)
    check = Plausibility(draws, *plausible)
    remedy = _remedy_button(form, check, target)

    r2 = float(np.median(draws.r2))
    overflow = draws.overflow
    gaps = draws.group_gaps()
    body = body_of(check)
    cards: dict[str, Card] = {
        "curves": curves_chart(axes, check, predictor, body),
        "outcomes": outcomes_chart(axes, check, body, structure.observed),
        "r2": r2_chart(axes, draws, r2),
    }
    if gaps:
        cards["groups"] = groups_chart(axes, draws, gaps)
    cards["blame"] = structure.preview or blame_table(check)
    form.section("Take it away", aside=True)
    form.jump("code", "Code for this model ↓")
    if structure.own:
        form.note("look", "“Look at” puts that prior in the address, with any numbers that it took from your table.")
    for key, prior in roles.priors.items():
        if isinstance(prior, Scalar):
            form.link(f"look-{key}", f"Look at: {label_of(key)[:24]}", "laws", look_texts(prior, key))
    code = form.cached((structure.whole, *roles.priors.items()), lambda: _code(model))
    _put_first(form, roles.main, example)
    return Frame(
        " ".join([sentence(check, target, remedy, overflow), *notes, *_caveats(structure, model)]),
        cards,
        Grid(["curves curves outcomes", "r2 groups blame"], "1fr 1.1fr 2.1fr", "3fr 2fr")
        if gaps
        else Grid(["curves outcomes", "r2 blame"], rows="3fr 2fr"),
        extras={"numbers": numbers_table(check, r2, overflow, gaps), "code": code},
        formulas=FORMULAS,
        story=STORY,
        draws={"R2": draws.r2, subject(draws): check.values[:, 0]},
        projected=Grid(["curves outcomes"]),
    )


def _range_controls(form: Form, model: Regression, example: Example) -> tuple[float, float]:
    what = "Chance" if model.family.of_chances else model.design.formula.response[:16]
    low = form.number(f"{example.prefix}from", f"{what} from", example.plausible[0], (), EXTENDED_REAL)
    high = form.number(f"{example.prefix}to", f"{what} to", example.plausible[1], (), EXTENDED_REAL)
    if low > high:
        raise FieldError(f"{example.prefix}to", "The range must not end before it starts")
    for name, end in (("from", low), ("to", high)):
        if model.family.of_chances and not 0 <= end <= 1:
            raise FieldError(example.prefix + name, f"A chance lies between 0 and 1, got {number(end)}")
    return low, high


def _predictor_control(form: Form, structure: Structure) -> str | None:
    if not (predictors := structure.whole.design.formula.predictors):
        return None
    with form.private(structure.own):
        return form.choice("against", "Curves against", {name: name[:40] for name in predictors}, then=refit)


def _remedy_button(form: Form, check: Plausibility, target: float) -> dict[str, Prior] | None:
    goal = f"{number(100 * target)}%"
    waits = remedy_waits(check)
    remedy = None if waits else check.remedy(target)

    def narrow() -> Change:
        if not (found := remedy or check.remedy(target)):
            raise InputError(f"No sensible narrowing of the scales leaves only {goal} outside")
        return Change(texts_of(found))

    form.button("mend", f"Narrow to meet {goal}", narrow, disabled=check.outside <= target or not (waits or remedy))
    return remedy


def _code(model: Regression) -> Code:
    return Code("This model, for a table called data", {library: snippet(model, library) for library in WRITERS})


def _caveats(structure: Structure, model: Regression) -> list[str]:
    design = structure.whole.design
    sample = structure.sample.design
    notes = []
    if isinstance(model.priors.get("b"), Shrinkage) and not 0.25 < sample.sd(sample.x.T).max() < 4:
        notes.append("This prior on the slopes presumes standardised predictors, which yours are not.")
    if any(
        abs(sample.average(z)) > max(1, OFF_CENTRE * float(sample.sd(z))) for group in sample.groups for z in group.z.T
    ):
        notes.append("A slope by group is on a predictor far from 0, which makes the groups differ more: centre it.")
    if sample.rows < design.rows:
        notes.append(f"The plots rest on a sample of {sample.rows} of the {design.rows:,} rows.")
    if design.incomplete:
        notes.append(f"Rows left out for a missing value: {design.incomplete:,}.")
    return notes


def _put_first(form: Form, sliders: list[str], example: Example) -> None:
    """The priors cannot be declared until the predictors are, but they belong above them."""
    form.section("Priors")
    first = [*EXAMPLES, "formula", "family", "#Priors", *sliders, "#Plausible outcomes"]
    first += [f"{example.prefix}from", f"{example.prefix}to", "mend", "#Presets", *PRESETS]
    form.put_first(first)


PAGE = Page("model", "Model", "What do these priors say about the data?", show)
