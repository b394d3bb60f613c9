"""Controls that turn a stated belief into slider values."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import numpy as np

from dashboard.kit.fields import LARGEST, PER_CENT
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import number, percent, rounded
from priors import Dirichlet, Law
from priors.arrays import Array
from priors.derived.scales import Scale
from priors.derived.truncated import Truncated
from priors.errors import InputError
from priors.fitting.concentration import fit_concentration
from priors.fitting.entropy import fit_max_entropy
from priors.fitting.family import Fittable
from priors.fitting.quantiles import fit_quantiles
from priors.fitting.truncated_family import truncated_family
from priors.joint import JointLaw
from priors.parameters import EXTENDED_REAL
from priors.scalar import Scalar

#: What stands under it shapes no picture. Its button sets the controls that do.
BELIEF_HEADING = "From a belief"
INTERVAL = "interval"
#: The chances that a belief opens with, by the number of quantiles that it states.
CHANCES = {1: [95], 2: [50, 95], 3: [5, 50, 95]}
BETWEEN = ("between", "and", "sure")
QUANTILES = {f"{field}{i}" for field in ("below", "sure") for i in CHANCES}
STATEMENTS = {*BETWEEN, *QUANTILES}


class Believed(NamedTuple):
    """A law on the sliders, and how the visitor sees it."""

    law: Law
    cut: tuple[float, float] | None
    scale: Scale | None
    shown: QuantileSummary[Scalar]
    symbol: str

    @property
    def family(self) -> type[Fittable]:
        return truncated_family(type(self.law), *self.cut) if self.cut else type(self.law)

    def fixed(self, free: list[str]) -> dict[str, float]:
        return {name: float(value) for name, value in self.law.values.items() if name not in free}

    @contextmanager
    def fitting(self) -> Iterator[None]:
        """A fit is to x itself, so a refusal says that its numbers are not those that were typed."""
        try:
            yield
        except InputError as error:
            raise InputError(f"In terms of the {self.scale.given}, for {error}" if self.scale else str(error)) from None

    def shortened(self, exact: Mapping[str, Array], free: list[str], points: list[float]) -> dict[str, float]:
        """Short enough to read in a box, and long enough that the chances at these points still hold."""

        def tails(values: Mapping[str, Array | float]) -> Array:
            law = type(self.law)(**values)
            cut = Truncated(law, *self.cut) if self.cut else law
            return np.append(cut.cdf(points), cut.sf(points))

        wanted = tails(exact)
        for digits in (7, 10, 13, 17):
            trial = {name: rounded(exact[name], digits) for name in free}
            if np.allclose(tails({**exact, **trial}), wanted, rtol=1e-5, atol=1e-13):
                break
        return trial


def law_belief(form: Form, believed: Believed, by_quantile: bool) -> None:
    """Its button sets the fitted parameters, and shades the interval that the belief speaks of.

    It opens on an interval, unless it is to be `by_quantile` or a link states a quantile.
    """
    form.section(BELIEF_HEADING)
    options = _solvable(type(believed.law))
    default = list(options)[1] if by_quantile or QUANTILES & form.state.texts.keys() else INTERVAL
    solve = form.choice("solve", "State", options, default, then=lambda _: Change(forget=unstated(form)))
    if solve == INTERVAL:
        _interval_belief(form, believed)
    else:
        _quantile_belief(form, believed, solve.split(","))


def stated(form: Form) -> set[str]:
    """The fields of each statement that the visitor has had a hand in, which outlast a change of family."""
    touched = {*form.state.edited, *form.state.pending}
    groups = (set(BETWEEN), *({f"below{i}", f"sure{i}"} for i in CHANCES))
    return {name for group in groups if group & touched for name in group}


def unstated(form: Form) -> set[str]:
    """The others, which say what the law says, and so are forgotten when it changes."""
    return STATEMENTS - stated(form)


def solve_for(form: Form, family: type[Law]) -> str:
    """The choice under which another family takes as many of the visitor's statements as it can."""
    wanted = max((int(name[-1]) for name in stated(form) & QUANTILES), default=0)
    if not wanted or (form.texts.get("solve") == INTERVAL):
        return INTERVAL
    return min(list(_solvable(family))[1:], key=lambda key: abs(key.count(",") + 1 - wanted))


def joint_belief(
    form: Form, law: JointLaw, values_for: Callable[[Array], Mapping[str, float]], folded: bool = False
) -> None:
    """Its button scales the first parameter, which keeps the mean. `values_for` gives the controls' values for that."""
    form.section(BELIEF_HEADING, folded)
    marginals = law.marginals()
    i = 0
    if len(marginals) > 1:
        i = int(form.choice("share", "Keep the mean, and bound", {str(j): x for j, x in enumerate(marginals, 1)})) - 1
    marginal = law.marginal(i)
    start = (0.1, 0.4) if marginal.support[0] == 0 else (-0.5, 0.5)
    low, high, mass = _between(form, list(marginals)[i], *start, 90)
    (name, value), *others = law.values.items()
    unit = value / value.sum()

    def marginal_at(total: Array) -> Scalar:
        return type(law)(**{name: np.multiply.outer(total, unit)}, **dict(others)).marginal(i)

    def fit() -> Change:
        subject = f"{law.title}: with mean {marginal.mean():g}"
        return Change(values_for(unit * fit_concentration(subject, marginal_at, low, high, mass)), refit=True)

    form.button("fit", "Set the sliders", fit, reads=BETWEEN)
    form.note("achieved", f"The prior puts {percent(marginal.probability(low, high))} there.")


def dirichlet_belief(form: Form, law: Dirichlet, values_for: Callable[[Array], Mapping[str, float]]) -> None:
    joint_belief(form, law, values_for, folded=True)


@cache
def _solvable(family: type[Law]) -> dict[str, str]:
    """An interval, and then each set of parameters that quantiles can be solved for, with its label."""
    adjustable = [p for p in family.parameters if p.domain is not EXTENDED_REAL and not p.domain.whole]
    subsets = [free for count in CHANCES for free in itertools.combinations(adjustable, count)]
    counted = {1: "a quantile", 2: "2 quantiles", 3: "3 quantiles"}
    return {INTERVAL: "an interval"} | {
        ",".join(p.name for p in free): f"{counted[len(free)]}, for {', '.join(p.symbol for p in free)}"
        for free in subsets
    }


@cache
def _spreading(family: type[Law]) -> list[str]:
    """What an interval sets: at most a place and a spread. It says nothing of tails, so ν stays as it is."""
    adjustable = [p for p in family.parameters if p.name in _solvable(family) and p.meaning != "degrees of freedom"]
    return [p.name for p in adjustable if p.unit or len(adjustable) <= 2]


def _between(form: Form, symbol: str, low: float, high: float, sure: float) -> tuple[float, float, float]:
    low = form.number("between", f"{symbol} is between", low, domain=EXTENDED_REAL)
    high = form.number("and", "and", high, domain=EXTENDED_REAL)
    return low, high, form.number("sure", "% sure", sure, domain=PER_CENT) / 100


def _interval_belief(form: Form, believed: Believed) -> None:
    shown = believed.shown
    free = _spreading(type(believed.law))
    start = shown.interval(0.95)
    if len(free) == 1 and np.isfinite(shown.lower) and np.isinf(shown.upper):  # a lone scale can only stretch
        start = shown.lower, shown.interval(0.9)[1]
    low, high, mass = _between(form, believed.symbol, _opening(start[0], shown), _opening(start[1], shown), 95)
    after = np.ceil(low) - 1 if shown.law.discrete else low

    def fit() -> Change:
        ends = believed.scale.interval(low, high) if believed.scale else (low, high)
        with believed.fitting():
            exact = fit_max_entropy(believed.family, *ends, mass, believed.fixed(free))
        return _fitted(believed.shortened(exact, free, list(ends)), after, high)

    _fit_button(form, believed, free, fit)
    if "between" in stated(form):
        form.note("achieved", f"This law puts {percent(shown.law.probability(after, high))} there.")


def _quantile_belief(form: Form, believed: Believed, free: list[str]) -> None:
    statements = [_statement(form, believed, i, CHANCES[len(free)]) for i in range(1, len(free) + 1)]
    values = [value for _, value in statements]

    def fit() -> Change:
        if len(dict(statements)) < len(statements):
            raise InputError("Each statement needs a different chance")
        belief = believed.scale.belief(dict(statements)) if believed.scale else dict(statements)
        with believed.fitting():
            exact = fit_quantiles(believed.family, belief, believed.fixed(free))
        shortest = believed.shortened(exact, free, list(belief.values()))
        return _fitted(shortest, min(values) if len(free) > 1 else -np.inf, max(values))

    _fit_button(form, believed, free, fit)
    below = "at or below" if believed.law.discrete else "below"
    masses = believed.shown.law.cdf(values)
    achieved = (f"{percent(mass)} {below} {number(x, 12)}" for x, mass in zip(values, masses, strict=True))
    form.note("achieved", f"This law puts {', '.join(achieved)}.")


def _statement(form: Form, believed: Believed, i: int, chances: list[int]) -> tuple[float, float]:
    """A probability and a value. They start as what the law says now, at a chance that no other statement has."""
    taken = {form.state.texts.get(f"sure{j}") or form.texts.get(f"sure{j}") for j in CHANCES if j != i}
    chance = next(chance for chance in (chances[i - 1], 50, 5, 95) if str(chance) not in taken)
    start = 0.0
    if f"below{i}" not in form.state.texts:
        start = _opening(believed.shown.law.ppf(chance / 100), believed.shown)
    relation = "is at most" if believed.law.discrete else "is below"
    value = form.number(f"below{i}", f"{believed.symbol} {relation}", start)
    return form.number(f"sure{i}", "% sure", chance, domain=PER_CENT) / 100, value


def _opening(value: Array | float, shown: QuantileSummary[Scalar]) -> float:
    """A quantile, short enough for a box, and with the digits that tell it from the others and from the bounds."""
    if abs(value) < 1e-12:
        return 0.0
    gaps = [gap for gap in (shown.resolution, value - shown.lower, shown.upper - value) if gap > 0]
    extra = int(np.clip(np.log10(abs(value) / min(gaps, default=np.inf)), 0, 14)) if np.isfinite(value) else 0
    return rounded(np.clip(value, -LARGEST, LARGEST), 16 if shown.law.discrete else 2 + extra)


def _fit_button(form: Form, believed: Believed, free: list[str], fit: Callable[[], Change]) -> None:
    held = {*STATEMENTS, *believed.fixed(free), "min", "max"}
    form.button("fit", "Set the sliders", fit, [name for name in form.texts if name in held])


def _fitted(values: Mapping[str, float], low: float, high: float) -> Change:
    return Change({**values, "interval": "range", "from": low, "to": high}, refit=True)
