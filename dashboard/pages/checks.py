"""The evidence, recomputed as the page opens: the same checks that `priors check` and the tests run."""

from itertools import zip_longest

import numpy as np

from dashboard.controls.common import MOST_SEED
from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Card, Chart, Frame, Grid, Page, Table
from dashboard.kit.cells import Cell, Prose
from dashboard.kit.fields import yes_or_no
from dashboard.kit.form import Form
from dashboard.kit.layers import bars, labels
from dashboard.kit.palette import BLUE, GREY, TEXT, Ink
from dashboard.kit.state import Change
from dashboard.kit.words import number
from priors.checks import Check, Result, all_checks
from priors.checks.laws import GROUPS, ROUTES, examples
from priors.checks.timings import DRAWS, Timing, time_sampler

FORMULAS = (
    r"F(b) - F(a) = \int_a^b p(x) \, dx",
    r"\left| \bar x - \mathbb{E} X \right| < 5 \sqrt{\mathrm{Var}\, X / n}",
    r"\mathbb{E}\, \omega = \frac{b}{2c} \tanh\frac{c}{2}, \quad \omega \sim \mathrm{PG}(b, c)",
)
STORY = (
    "Each check computes one quantity by two routes that share no formula, and compares the gap with a tolerance. "
    "A law is compared at eleven quantiles from 0.1% to 99.9%, by its largest relative error. "
    "Checks on draws are judged in standard errors: they use the mean and the variance where those exist, and always "
    "the share of draws below eleven quantiles.",
    f"The timings are for {DRAWS:,} draws on the server, set-up included, so they vary with its load. The rival of the "
    "Pólya-Gamma sampler is the sum of its first 200 Gammas, which is slower and also biased.",
    "The command “priors check” prints the same, and its exit status says whether all passed.",
)


class Evidence:
    """The checks, then the timings, one in each step."""

    def __init__(self, seed: int) -> None:
        self.checks = all_checks(seed)
        self.laws = examples()
        self.results: list[Result] = []
        self.timings: list[Timing] = []
        self.done = 0

    def step(self) -> None:
        if self.done < len(self.checks):
            self.results.append(self.checks[self.done].run())
        else:
            self.timings.append(time_sampler(self.laws[len(self.timings)]))
        self.done += 1


def show(form: Form, axes: Axes) -> Frame:
    seed = form.whole("seed", "Seed", 1, (1, 2, 3, 4, 5), 0, MOST_SEED)
    # Results are never stored. They are computed afresh, unless a link or a lesson says that they are stopped.
    wanted = form.read("run", "yes", lambda text: yes_or_no(text, "run"))
    total = len(all_checks()) + len(examples())
    evidence = form.job("evidence", seed, lambda: Evidence(seed), total if wanted else 0)
    running = wanted and evidence.done < total
    if running:
        form.button("start", "Stop", Change({"run": "no"}))
    else:
        form.button("start", "Run the checks", Change({"run": "yes"}, restart_jobs=True))

    titles = [law.title for law in evidence.laws]
    cards = _tables(evidence.checks, evidence.results, titles)
    form.jump("speed", "How fast are the draws? ↓")
    return Frame(
        _sentence(evidence.checks, evidence.results, running),
        cards,
        Grid(["laws", "identities"], "1fr", "auto 1fr"),
        extras={"speed": _speed(titles, evidence.timings)},
        projected=Grid(["laws"], "1fr"),
        formulas=FORMULAS,
        story=STORY,
    )


def _tables(checks: list[Check], results: list[Result], titles: list[str]) -> dict[str, Card]:
    verdicts = {(check.group, check.name): _verdict(check, result) for check, result in zip_longest(checks, results)}
    values = {check.name: check.at for check in checks if check.group in GROUPS}
    by_law: list[list[Cell]] = [["", "", *map(Prose, ROUTES)]]
    by_law += [
        [title, values[title], *(verdicts.get((group, title), "not in SciPy") for group in GROUPS)] for title in titles
    ]
    others: list[list[Cell]] = [
        [f"{each.group}: {each.name}", Prose(each.routes), each.at, verdicts[each.group, each.name]]
        for each in checks
        if each.group not in GROUPS
    ]
    return {
        "laws": Table("", ["law", "at", *GROUPS], by_law),
        "identities": Table("", ["identity", "the two routes", "at", "error ≤ tolerance"], others),
    }


def _verdict(check: Check, result: Result | None) -> str:
    tolerance = number(check.tolerance)
    if result is None:
        return f"to be within {tolerance}"
    error = number(result.error, 2 if result.error > 0.1 else 1)
    return f"{error} ≤ {tolerance} ✓" if result.passed else f"{error} > {tolerance} ✗"


def _speed(names: list[str], timings: list[Timing]) -> Chart:
    rows = -np.arange(len(names))
    done = -np.arange(len(timings))
    ours, theirs = [timing.ours for timing in timings], [timing.theirs for timing in timings]
    words = [f"{t.name}: {number(t.theirs / t.ours, 2)}× as fast as {t.rival}" for t in timings]
    words += [f"{name}: not yet timed" for name in names[len(timings) :]]
    layers = [
        bars(1, ours, done - 0.12, done + 0.1, Ink(BLUE), "priors", 1),
        bars(1, theirs, done - 0.37, done - 0.15, Ink(GREY), "rival", 1),
        labels(1.05, rows + 0.32, words, TEXT, "left"),
    ]
    y = Axis("sampler", 0.5 - len(names), 0.6, ticks=False)
    return Chart("Time a draw: shorter is better", Axis("nanoseconds", 1, 1e4, log=True), y, layers)


def _sentence(checks: list[Check], results: list[Result], running: bool) -> str:
    if not results and not running:
        return f"Take nothing on faith: {len(checks)} checks each compute a quantity by two routes. None has run yet."
    failed = [f"{result.check.group}: {result.check.name}" for result in results if not result.passed]
    said = f"{len(results) - len(failed)} of {len(checks)} checks passed" + (" so far." if running else ".")
    if failed:
        return f"{said} Failed: {'; '.join(failed[:3])}."
    return said if running or len(results) == len(checks) else f"{said} The rest were not run."


PAGE = Page("checks", "Checks", "Why should you believe any of this?", show, format_1={"run": "no"})
