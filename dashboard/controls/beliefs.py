"""Controls that turn a stated belief into slider values."""

import itertools
from collections.abc import Callable

import numpy as np

from dashboard.kit.form import LARGEST, Form, between
from dashboard.kit.words import number, percent, rounded, subscript
from priors import Dirichlet, Law
from priors.arrays import Array
from priors.errors import InputError
from priors.parameters import EXTENDED_REAL, Domain

PER_CENT = Domain(1e-10, 100 - 1e-10, "between 0 and 100")
#: The chances that a belief opens with, by the number of parameters that it solves for.
CHANCES = {1: [95], 2: [50, 95], 3: [5, 50, 95]}


def law_belief(form: Form, law: Law) -> None:
    """On a press, restarts the page with the fitted parameters and with the interval set to the belief."""
    form.section("From a belief", folded=True)
    adjustable = [p for p in law.parameters if p.domain is not EXTENDED_REAL]
    subsets = [free for count in CHANCES for free in itertools.combinations(adjustable, count)]
    options = {",".join(p.name for p in free): " and ".join(p.symbol for p in free) for free in subsets}
    free = (form.choice("solve", "Solve for", options) if len(options) > 1 else next(iter(options))).split(",")
    if form.changed == {"solve"}:
        form.restart({}, forget=[name for name in form.given if name.startswith(("below", "sure"))], keep_axes=True)

    chances = CHANCES[len(free)]
    starts = np.ones(len(free)) if f"below{len(free)}" in form.given else law.ppf(np.array(chances) / 100)
    statements = []
    for i, (chance, start) in enumerate(zip(chances, starts, strict=True), start=1):
        start = rounded(np.clip(start, -LARGEST, LARGEST), 2) if abs(start) > 1e-12 else 0
        value = form.number(f"below{i}", "x is below", start)
        statements.append((form.number(f"sure{i}", "% sure", chance, domain=PER_CENT) / 100, value))
    probabilities, values = np.transpose(statements)
    if form.button("fit", "Set the sliders"):
        if len(dict(statements)) < len(statements):
            raise InputError("Each statement needs a different chance")
        fixed = {name: float(value) for name, value in law.values.items() if name not in free}
        fitted = type(law).from_quantiles(dict(statements), **fixed)

        def miss(trial: dict[str, float]) -> Array:
            gaps = type(law)(**fixed, **trial).cdf(values) - probabilities
            return gaps / np.minimum(probabilities, 1 - probabilities)

        shortest = _fewest_digits({name: fitted.values[name] for name in free}, miss)
        form.restart(shortest | {"from": values.min() if len(free) > 1 else -np.inf, "to": values.max()})
    achieved = (f"{percent(mass)} below {number(x, 12)}" for x, mass in zip(values, law.cdf(values), strict=True))
    form.note("achieved", f"This law puts {', '.join(achieved)}.")


def dirichlet_belief(form: Form, law: Dirichlet) -> Array | None:
    """On a press, the α with the same mean as `law` that meet the belief."""
    form.section("From a belief", folded=True)
    shares = {str(i): f"x{subscript(i)}" for i in range(1, law.alpha.size + 1)}
    i = int(form.choice("share", "Keep the mean, and bound", shares)) - 1
    low = form.number("between", "It is between", 0.1, domain=between(0, 1))
    high = form.number("and", "and", 0.4, domain=between(0, 1))
    mass = form.number("sure", "% sure", 90, domain=PER_CENT) / 100
    pressed = form.button("fit", "Set the sliders")
    form.note("achieved", f"The prior puts {percent(law.marginal(i).probability(low, high))} there.")
    return Dirichlet.from_mean(law.alpha / law.alpha.sum(), i, (low, high), mass).alpha if pressed else None


def _fewest_digits(exact: dict[str, Array], miss: Callable[[dict[str, float]], Array]) -> dict[str, float]:
    """Short enough to read in a box, and long enough that the belief still holds."""
    for digits in (7, 10, 13, 17):
        trial = {name: rounded(value, digits) for name, value in exact.items()}
        if np.abs(miss(trial)).max() < 1e-5:
            break
    return trial
