"""Five priors for many slopes, each set to the same guess of how many matter."""

from functools import partial

import numpy as np

from dashboard.controls.common import seed_control
from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Code, Frame, Grid, Page, Table
from dashboard.kit.fields import FieldError, between
from dashboard.kit.form import Form
from dashboard.kit.palette import GOLD, GREY, PURPLE, Ink, ink_of
from dashboard.kit.stops import log_stops
from dashboard.kit.words import law_name, number, rounded, to_text
from priors import Exponential, Normal
from priors.regression import R2D2, Horseshoe, Noise, Regression, RegularisedHorseshoe, Sparsity
from priors.regression.sparsity import SlopePrior
from priors.regression_code import WRITERS
from priors.snippets import snippet

from .charts import Row, effective_chart, r2_chart, shrinkage_chart, slopes_chart

DRAWS = 500
WHOLE = (1, 1.5, 2, 3, 5, 7)
GUESSES = log_stops(1, 500, (1, 2, 3, 4, 5, 6, 7, 8, 9))
DEFAULT = "τ ~ C⁺(1)"
TAKEN = {"horseshoe": "Horseshoe", "regularised": "Regularised", "r2d2": "R2D2", "lasso": "LASSO", "normal": "Normal"}
FORMULAS = (
    r"\kappa_j = \frac{1}{1 + n \, \text{var}(\beta_j) / \sigma^2}, \qquad m_\text{eff} = \sum_j (1 - \kappa_j)",
    rf"\text{{Horseshoe: }} {Horseshoe.formula}, \quad \tau_0 = \frac{{p_0}}{{D - p_0}} \frac{{1}}{{\sqrt n}}",
    rf"\text{{Regularised: }} {RegularisedHorseshoe.formula}",
    rf"\text{{R2D2: }} {R2D2.formula}",
)
STORY = (
    "With n rows of D uncorrelated, standardised predictors, a prior pulls each estimate towards zero by a share κ. "
    "Adding up what is left, 1 − κ, counts the slopes that escape: the effective number of non-zeros. Slopes are "
    "in units of σ, the residual sd.",
    "The Normal and the LASSO can meet your guess only by shrinking every slope almost to nothing. The horseshoe gives "
    "each slope a Half-Cauchy scale, whose tail lets a few escape whole. The regularised horseshoe caps those few with "
    "a slab. R2D2 starts from a Beta for R², and shares it out among the slopes with a Dirichlet.",
    "A Half-Cauchy with a scale of 1 for the global τ sounds vague, and it is not sparse. What counts is τ√n, and once "
    "that passes 1, most slopes escape. Piironen and Vehtari (2017) set its scale from a guess instead.",
)


def show(form: Form, axes: Axes) -> Frame:
    guess = form.number("guess", "p₀, likely non-zeros", 5, GUESSES, between(0.01, 100_000))
    rows = form.whole("rows", "n, rows", 200, log_stops(10, 50_000, WHOLE), 1, 10**9)
    predictors = form.whole("predictors", "D, predictors", 1000, log_stops(10, 10_000, WHOLE), 2, 100_000)
    if guess >= predictors:
        raise FieldError("guess", f"The guess must be below the number of predictors, {predictors:,}")
    problem = Sparsity(rows, predictors, guess)
    unscaled = form.toggle("default", "Add τ ~ Half-Cauchy(1)", True)

    form.section("Slab, and R²", folded=True)
    slab = (form.parameter(each) for each in (RegularisedHorseshoe.slab_scale, RegularisedHorseshoe.slab_df))
    regularised = problem.regularised_horseshoe(*slab)
    beta = form.parameter(R2D2.mean, 0.3), form.parameter(R2D2.precision, 3)
    priors: dict[str, SlopePrior] = {
        "Horseshoe": problem.horseshoe(),
        "Regularised": regularised,
        "R2D2": form.cached((rows, predictors, guess, beta), lambda: problem.r2d2(*beta)),
        "LASSO": form.cached((rows, predictors, guess), problem.lasso),
        "Normal": problem.normal(),
    }
    priors = {name: _rounded(prior) for name, prior in priors.items()} | ({DEFAULT: Horseshoe(1)} if unscaled else {})
    inks = {name: Ink(ink_of(prior).color) for name, prior in priors.items()}
    inks |= {"LASSO": Ink(PURPLE), "Normal": Ink(GREY), DEFAULT: Ink(GOLD)}

    form.section("Draws", aside=True)
    seed = seed_control(form)
    noise = form.cached(seed, lambda: Noise(DRAWS, seed, stratified=True))

    def summary(name: str) -> Row:
        return Row.of(name, inks[name], problem.simulate(priors[name], noise))

    shown = [form.cached((name, priors[name], rows, predictors, seed), partial(summary, name)) for name in priors]
    cards: dict[str, Card] = {
        "effective": effective_chart(shown, problem),
        "r2": r2_chart(shown),
        "slopes": slopes_chart(shown, problem),
        "shrinkage": shrinkage_chart(shown),
    }
    code = _take_away(form, priors)
    form.section("The laws at work here", aside=True)
    form.link("to-half-cauchy", "Half-Cauchy", "laws", {"law": "HalfCauchy"})
    form.link("to-dirichlet", "Dirichlet", "dirichlet", {})
    return Frame(
        _sentence(shown, problem),
        cards,
        Grid(["effective r2", "slopes shrinkage"], "3fr 2fr", "1fr 1fr"),
        extras={"table": _table(shown, priors), "code": code},
        formulas=FORMULAS,
        story=STORY,
        draws={
            f"{row.name}: {what}": each
            for row in shown
            for what, each in (("non-zeros", row.effective), ("R2", row.r2))
        },
        projected=Grid(["effective slopes"]),
    )


def _rounded(prior: SlopePrior) -> SlopePrior:
    return type(prior)(*(rounded(value, 12 if value > 0.9 else 5) for value in prior.values.values()))


def _take_away(form: Form, priors: dict[str, SlopePrior]) -> Code:
    form.section("Take it away", aside=True)
    name = TAKEN[form.choice("take", "Prior", TAKEN, "regularised")]
    prior = priors[name]
    texts = {"b-law": type(prior).__name__} | {f"b-{key}": to_text(value) for key, value in prior.values.items()}
    form.link("to-model", "Try it on a model", "model", texts)
    form.jump("code", "Code for this prior ↓")

    def write() -> Code:
        bare = form.cached("bare", lambda: Regression("y ~ .", {"y": [0, 1], "x1": [0, 1], "x2": [1, 0]}))
        model = bare.with_priors({"Intercept": Normal(0, 1), "b": prior, "sigma": Exponential(1)})
        snippets = {library: snippet(model, library) for library in WRITERS}
        return Code(f"{name}, for a table called data: y and the predictors, all standardised", snippets)

    return form.cached((name, prior), write)


def _sentence(shown: list[Row], problem: Sparsity) -> str:
    low, median, high = (_count(value) for value in shown[0].quantiles)
    said = (
        f"Of {problem.predictors:,} slopes, the horseshoe with τ₀ = {number(problem.tau0, 2)} expects about "
        f"{median} to matter, and is 80% sure of {low} to {high}."
    )
    if shown[-1].name == DEFAULT:
        said += f" With τ ~ Half-Cauchy(1), shown as C⁺(1), it expects about {_count(shown[-1].quantiles[1])}."
    return said


def _table(shown: list[Row], priors: dict[str, SlopePrior]) -> Table:
    rows = [
        [
            row.name,
            law_name(priors[row.name]),
            _count(row.quantiles[1]),
            f"{_count(row.quantiles[0])} to {_count(row.quantiles[-1])}",
            number(row.escaping, 2),
            f"{np.sort(row.r2)[DRAWS // 2]:.2f}",
        ]
        for row in shown
    ]
    head = ["", "prior", "median non-zeros", "80% interval", "mean number shrunk by under half", "R², median"]
    return Table("In numbers", head, rows, [row.ink for row in shown])


def _count(value: float) -> str:
    return number(value, 2) if value < 99.5 else f"{value:,.0f}"


PAGE = Page("sparsity", "Sparsity", "How many coefficients does this prior expect to matter?", show)
