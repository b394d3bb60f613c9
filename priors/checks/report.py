"""The checks and timings as text, for `priors check`."""

from . import all_checks
from .laws import examples
from .timings import time_sampler


def print_report(seed: int) -> bool:
    """Whether every check passed."""
    print(f"{'Check':<46}{'error':>9}{'tolerance':>11}")
    results = []
    for check in all_checks(seed):
        results.append(result := check.run())
        verdict = "ok" if result.passed else "FAILED"
        print(
            f"{check.group + ': ' + check.name:<46}{result.error:>9.2g}{check.tolerance:>11g}  "
            f"{check.unit:<12}{verdict}"
        )
    print(f"\n{'Sampler, ns a draw':<22}{'priors':>8}{'rival':>8}")
    for timing in map(time_sampler, examples()):
        theirs = f"{timing.theirs:>8.1f}  {timing.rival}" if timing.rival else f"{'none':>8}"
        print(f"{timing.name:<22}{timing.ours:>8.1f}{theirs}")
    failed = sum(not result.passed for result in results)
    print(f"\n{len(results) - failed} of {len(results)} checks passed")
    return not failed
