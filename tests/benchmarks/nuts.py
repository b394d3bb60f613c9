"""Effective draws a second, beside nutpie's NUTS: python -m tests.benchmarks.nuts

Both run their defaults with four chains, on the same model. Wall time includes set-up and warm-up, but not
nutpie's compiling. The effective size is that of the worst coefficient, by `arviz-stats`.
"""

import time

import numpy as np
import nutpie
import pymc as pm
from arviz_stats.base import array_stats
from scipy import special

from priors import gibbs

from .timing import print_head, print_row

R, RUNS = 5, 3
#: Rows, coefficients, and the spread of the true ones.
SIZES = [(800, 6, 0.5), (12_000, 16, 0.3), (150, 4, 1.0), (3000, 40, 0.2)]
#: For each model: data from η, our sampler, and the likelihood in PyMC.
MODELS = {
    "Logistic": (
        lambda eta, rng: rng.binomial(1, special.expit(eta)),
        gibbs.logistic,
        lambda eta, y: pm.Bernoulli("y", logit_p=eta, observed=y),
    ),
    "Probit": (
        lambda eta, rng: rng.binomial(1, special.ndtr(eta)),
        gibbs.probit,
        lambda eta, y: pm.Potential("y", pm.logcdf(pm.Normal.dist(), (2 * y - 1) * eta).sum()),
    ),
    "Negative binomial": (
        lambda eta, rng: rng.negative_binomial(R, R / (R + np.exp(eta))),
        lambda X, y, **run: gibbs.negative_binomial(X, y, R, **run),
        lambda eta, y: pm.NegativeBinomial("y", mu=pm.math.exp(eta), alpha=R, observed=y),
    ),
}


def rates(sample, seed):
    """In the bulk, and in the tails."""
    time.sleep(0.3)  # for the last run's threads to go idle
    start = time.perf_counter()
    draws = sample(seed)
    seconds = time.perf_counter() - start
    kinds = ({"method": "bulk"}, {"method": "tail", "prob": (0.05, 0.95)})
    return [array_stats.ess(draws, chain_axis=0, draw_axis=1, **kind).min() / seconds for kind in kinds]


def compare(model, n, p, spread):
    (simulate, ours, likelihood), rng = MODELS[model], np.random.default_rng(n)
    X = np.column_stack([np.ones(n), rng.standard_normal((n, p - 1))])
    y = simulate(X @ rng.normal(0, spread, p), rng)
    with pm.Model() as theirs:
        likelihood(X @ pm.Normal("beta", 0, 10, shape=p), y)
    compiled = nutpie.compile_pymc_model(theirs)
    samplers = (
        lambda seed: ours(X, y, chains=4, rng=seed).beta,
        lambda seed: nutpie.sample(compiled, chains=4, seed=seed, progress_bar=False).posterior["beta"].values,
    )
    return np.median([[rates(sample, seed) for sample in samplers] for seed in range(1, RUNS + 1)], 0)


def main():
    print_head("Model", "Rows × coefficients", "Ours", "nutpie", "Ratio", "Ratio in the tails")
    for model in MODELS:
        for n, p, spread in SIZES:
            ours, theirs = compare(model, n, p, spread)
            ratios = (f"{ratio:.1f}×" for ratio in ours / theirs)
            print_row(model, f"{n:,} × {p}", f"{ours[0]:,.0f}", f"{theirs[0]:,.0f}", *ratios)


if __name__ == "__main__":
    main()
