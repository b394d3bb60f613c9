"""Effective draws per second, beside plain NumPy loops over `polyagamma`: python -m tests.benchmarks.gibbs"""

import time

import numpy as np
from polyagamma import random_polyagamma
from scipy import special

from priors import gibbs
from priors.gibbs.diagnostics import diagnose
from priors.tables.data_sets import REGRESSIONS

from .timing import print_head, print_row

WARMUP = 200


def plain_loop(X, y, draws, chains, rng):
    """One chain after another, as the papers write it."""
    out, prior, shift = np.empty((chains, WARMUP + draws, X.shape[1])), np.eye(X.shape[1]) / 100, X.T @ (y - 0.5)
    for chain in out:
        beta = np.zeros(X.shape[1])
        for i in range(len(chain)):
            covariance = np.linalg.inv(X.T * random_polyagamma(1, X @ beta, random_state=rng) @ X + prior)
            chain[i] = beta = covariance @ shift + np.linalg.cholesky(covariance) @ rng.standard_normal(beta.size)
    return out[:, WARMUP:]


def batched_loop(X, y, draws, chains, rng):
    """The same with all chains at once, which is the best that a user of the package could do."""
    out, prior, shift = np.empty((WARMUP + draws, chains, X.shape[1])), np.eye(X.shape[1]) / 100, X.T @ (y - 0.5)
    beta = np.zeros(out.shape[1:])
    for i in range(len(out)):
        covariance = np.linalg.inv(X.T * random_polyagamma(1, beta @ X.T, random_state=rng)[:, None] @ X + prior)
        noise = np.linalg.cholesky(covariance) @ rng.standard_normal((*beta.shape, 1))
        out[i] = beta = covariance @ shift + noise[..., 0]
    return out[WARMUP:].swapaxes(0, 1)


def ours(X, y, draws, chains, rng):
    return gibbs.logistic(X, y, draws=draws, chains=chains, rng=rng, warmup=WARMUP).beta


def rate(sampler, *arguments):
    start = time.perf_counter()
    chains = sampler(*arguments, np.random.default_rng(0))
    seconds = time.perf_counter() - start
    return diagnose(chains).ess.min() / seconds


def main():
    rng, challenger = np.random.default_rng(0), REGRESSIONS["challenger"]()
    X = rng.standard_normal((10_000, 20))
    y = (rng.random(10_000) < special.expit(X @ rng.normal(0, 0.3, 20))).astype(float)
    print_head("Logistic regression", "Our effective draws a second", "× plain loop", "× batched loop")
    for name, *arguments in [
        ("Challenger, 1 chain", challenger.X, challenger.y, 10_000, 1),
        ("Challenger, 16 chains", challenger.X, challenger.y, 2000, 16),
        ("Challenger, 256 chains", challenger.X, challenger.y, 500, 256),
        ("10,000 rows × 20 predictors, 1 chain", X, y, 1000, 1),
    ]:
        own, plain, batched = np.max(
            [[rate(f, *arguments) for f in (ours, plain_loop, batched_loop)] for _ in range(2)], 0
        )
        print_row(name, f"{own:,.0f}", f"{own / plain:.3g}×", f"{own / batched:.3g}×")


if __name__ == "__main__":
    main()
