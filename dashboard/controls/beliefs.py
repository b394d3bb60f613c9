"""Controls that turn a stated belief into slider values."""

import itertools
from collections.abc import Callable, Mapping

import numpy as np

from dashboard.kit.fields import LARGEST, PER_CENT, between
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from dashboard.kit.words import number, percent, rounded, subscript
from priors import Dirichlet, Law
from priors.arrays import Array
from priors.errors import InputError
from priors.parameters import EXTENDED_REAL

#: The chances that a belief opens with, by the number of parameters that it solves for.
CHANCES = {1: [95], 2: [50, 95], 3: [5, 50, 95]}
STATEMENTS = {f"{field}{i}" for field in ("below", "sure") for i in CHANCES}


def law_belief(form: Form, law: Law) -> None:
    """Its button sets the fitted parameters, and the interval that the belief speaks of."""
    form.section("From a belief", folded=True)
    options = _solvable(type(law))
    solve = next(iter(options))
    if len(options) > 1:
        solve = form.choice("solve", "Solve for", options, then=lambda _: Change(forget=STATEMENTS - stated(form)))
    free = solve.split(",")
    statements = [_statement(form, law, i, CHANCES[len(free)]) for i in range(1, len(free) + 1)]
    reads = [name for name in form.texts if name in STATEMENTS or (name in law.values and name not in free)]
    form.button("fit", "Set the sliders", lambda: _fitted(law, free, statements), reads)
    values = [value for _, value in statements]
    achieved = (f"{percent(mass)} below {number(x, 12)}" for x, mass in zip(values, law.cdf(values), strict=True))
    form.note("achieved", f"This law puts {', '.join(achieved)}.")


def stated(form: Form) -> set[str]:
    """The fields of each statement that the visitor has had a hand in, which outlast a change of family."""
    touched = {*form.state.edited, *form.state.pending}
    pairs = ({f"below{i}", f"sure{i}"} for i in CHANCES)
    return {name for pair in pairs if pair & touched for name in pair}


def solve_for(form: Form, family: type[Law]) -> dict[str, str]:
    """The choice under which another family takes as many of the visitor's statements as it can."""
    wanted = max((int(name[-1]) for name in stated(form)), default=1)
    options = _solvable(family)
    return {"solve": min(options, key=lambda key: abs(key.count(",") + 1 - wanted))} if len(options) > 1 else {}


def dirichlet_belief(form: Form, law: Dirichlet, values_for: Callable[[Array], Mapping[str, float]]) -> None:
    """Its button keeps the mean and meets the belief. `values_for` gives the controls' values for those α."""
    form.section("From a belief", folded=True)
    shares = {str(i): f"x{subscript(i)}" for i in range(1, law.alpha.size + 1)}
    i = int(form.choice("share", "Keep the mean, and bound", shares)) - 1
    low = form.number("between", "It is between", 0.1, domain=between(0, 1))
    high = form.number("and", "and", 0.4, domain=between(0, 1))
    mass = form.number("sure", "% sure", 90, domain=PER_CENT) / 100

    def fit() -> Change:
        fitted = Dirichlet.from_mean(law.alpha / law.alpha.sum(), i, (low, high), mass)
        return Change(values_for(fitted.alpha), refit=True)

    form.button("fit", "Set the sliders", fit, reads=["between", "and", "sure"])
    form.note("achieved", f"The prior puts {percent(law.marginal(i).probability(low, high))} there.")


def _solvable(family: type[Law]) -> dict[str, str]:
    """Each set of parameters that a belief can be solved for, with its label."""
    adjustable = [p for p in family.parameters if p.domain is not EXTENDED_REAL]
    subsets = [free for count in CHANCES for free in itertools.combinations(adjustable, count)]
    return {",".join(p.name for p in free): " and ".join(p.symbol for p in free) for free in subsets}


def _statement(form: Form, law: Law, i: int, chances: list[int]) -> tuple[float, float]:
    """A probability and a value. They start as what the law says now, at a chance that no other statement has."""
    taken = {form.state.texts.get(f"sure{j}") or form.texts.get(f"sure{j}") for j in CHANCES if j != i}
    chance = next(chance for chance in (chances[i - 1], 50, 5, 95) if str(chance) not in taken)
    start = 0.0
    if f"below{i}" not in form.state.texts and abs(quantile := law.ppf(chance / 100)) > 1e-12:
        start = rounded(np.clip(quantile, -LARGEST, LARGEST), 2)
    value = form.number(f"below{i}", "x is below", start)
    return form.number(f"sure{i}", "% sure", chance, domain=PER_CENT) / 100, value


def _fitted(law: Law, free: list[str], statements: list[tuple[float, float]]) -> Change:
    if len(dict(statements)) < len(statements):
        raise InputError("Each statement needs a different chance")
    probabilities, values = np.transpose(statements)
    fixed = {name: float(value) for name, value in law.values.items() if name not in free}
    fitted = type(law).from_quantiles(dict(statements), **fixed)

    def miss(trial: dict[str, float]) -> Array:
        gaps = type(law)(**fixed, **trial).cdf(values) - probabilities
        return gaps / np.minimum(probabilities, 1 - probabilities)

    shortest = _fewest_digits({name: fitted.values[name] for name in free}, miss)
    return Change(shortest | {"from": values.min() if len(free) > 1 else -np.inf, "to": values.max()}, refit=True)


def _fewest_digits(exact: dict[str, Array], miss: Callable[[dict[str, float]], Array]) -> dict[str, float]:
    """Short enough to read in a box, and long enough that the belief still holds."""
    for digits in (7, 10, 13, 17):
        trial = {name: rounded(value, digits) for name, value in exact.items()}
        if np.abs(miss(trial)).max() < 1e-5:
            break
    return trial
