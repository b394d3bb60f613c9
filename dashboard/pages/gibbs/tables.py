"""A run in numbers, beside the posterior that it should find."""

import numpy as np

from dashboard.kit.cards import Table
from dashboard.kit.palette import GREY, Ink
from dashboard.kit.words import estimate, number
from priors.arrays import Array
from priors.gibbs.diagnostics import Diagnostics, diagnose

from .charts import GIBBS, METROPOLIS, RunSnapshot

UNKNOWN = "…"
#: A chain has stalled if it has had this many steps, and under this share of them are effective.
FAIR_TRIAL, STALLED = 25, 0.1
FEWEST_STEPS = 8  # to diagnose


def diagnosed(now: RunSnapshot, wanted: bool) -> list[Diagnostics]:
    """For each sampler: of every β, and last of the first coefficient in the data's own units."""
    if not wanted or now.steps < FEWEST_STEPS:
        return [Diagnostics(*np.full((2, len(now.data.names) + 1), np.nan))] * len(now.chains)
    return [diagnose(np.column_stack([beta, beta @ now.data.to_units[0]])[None]) for beta in now.chains]


def summary(now: RunSnapshot, diagnostics: list[Diagnostics]) -> Table:
    """Of the two coefficients on show, as the sampler sees them. Its last columns cover all coefficients."""
    pair = list(now.pair)
    many = len(now.data.names) > 2
    head = ["mean ± sd", *(f"{now.symbol(j)}, {now.meaning(j)}" for j in pair)]
    head += [f"effective draws, {now.symbol(j)}" for j in pair]
    head += ["fewest of all", "R-hat, worst"] if many else ["R-hat"]
    rows = []
    for name, chain, (ess, rhat) in zip(("Gibbs", "Metropolis"), now.chains, diagnostics, strict=False):
        sizes = [*ess[pair], ess.min()] if many else ess[pair]
        rows.append([name, *_of_draws(chain[:, pair]), *map(_size, sizes), _r_hat(rhat.max())])
    exact = ["Posterior", *_of_posterior(now, np.eye(len(now.data.names))[pair])]
    inks = [GIBBS, METROPOLIS][: len(rows)]
    return Table("", head, [*rows, exact + [""] * (len(head) - len(exact))], [*inks, Ink(GREY)])


def coefficients(now: RunSnapshot, diagnostics: Diagnostics) -> Table:
    """All of them, for a change of 1 in each column of the data. The intercept is where all those are 0."""
    to_units, names = now.data.to_units, now.data.names
    # Only the intercept changes by more than a factor, and its diagnostics come last.
    order = [len(names), *range(1, len(names))] if now.data.intercept else range(len(names))
    columns = (
        names,
        _of_posterior(now, to_units),
        _of_draws(now.chains[0] @ to_units.T),
        [_size(diagnostics.ess[j]) for j in order],
        [_r_hat(diagnostics.rhat[j]) for j in order],
    )
    head = ["mean ± sd", "posterior", "this Gibbs chain", "its effective draws", "its R-hat"]
    return Table("All coefficients, in the data's own units", head, list(zip(*columns, strict=True)))


def verdict(now: RunSnapshot, diagnostics: list[Diagnostics]) -> str:
    """What the chains are worth, by their worst coefficient."""
    sizes = [ess.min() for ess, _ in diagnostics]
    if not np.isfinite(sizes).all():
        return ""
    said = f"So far the chain is worth {_size(sizes[0])} independent draw{'' if round(sizes[0]) == 1 else 's'}"
    said += f"; Metropolis's, {_size(sizes[1])}." if sizes[1:] else "."
    if now.steps >= FAIR_TRIAL and sizes[0] < STALLED * now.steps:
        said += " It has stalled, so trust the Posterior row."
    return said


def _of_posterior(now: RunSnapshot, combinations: Array) -> list[str]:
    if not now.answer.moments:
        return [UNKNOWN] * len(combinations)
    mean, covariance = now.answer.moments
    sds = np.sqrt(np.vecdot(combinations @ covariance, combinations))
    return list(map(estimate, combinations @ mean, sds))


def _of_draws(draws: Array) -> list[str]:
    return list(map(estimate, draws.mean(0), draws.std(0))) if len(draws) > 1 else [UNKNOWN] * draws.shape[1]


def _size(ess: Array) -> str:
    return number(np.round(ess), 6) if np.isfinite(ess) else UNKNOWN


def _r_hat(rhat: Array) -> str:
    return UNKNOWN if np.isnan(rhat) else f"{rhat:.2f}" if rhat < 1000 else "over 1,000"
