"""Augmented Gibbs samplers, half a step at a time, beside random-walk Metropolis."""

import math

from dashboard.controls.common import seed_control
from dashboard.controls.designs import pick_design
from dashboard.controls.picker import Picker, data_choice
from dashboard.controls.preview import preview_frame
from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Frame, Grid, Page
from dashboard.kit.fields import FieldError, between
from dashboard.kit.form import Form, refit
from dashboard.kit.state import Change
from dashboard.kit.stops import log_stops
from dashboard.kit.words import rounded
from priors.gibbs.answer import Answer
from priors.gibbs.defaults import LARGEST_R
from priors.gibbs.replay import Replay
from priors.tables.data_sets import REGRESSIONS
from priors.tables.design import SMALLEST_LAM, Design

from .charts import RunSnapshot, fit_chart, latent_chart, plane_chart, trace_chart
from .tables import coefficients, diagnosed, summary, verdict

DATA = {
    "challenger": "Challenger O-rings",
    "bioassay": "Bioassay",
    "salmonella": "Salmonella counts",
    "sparse": "Simulated: 2 slopes",
    "sparse-8": "Simulated: 8 slopes",
    "rare": "Rare events (invented)",
}
MODELS = {
    "logistic": "Logistic",
    "probit": "Probit",
    "negative-binomial": "Negative binomial",
    "lasso": "Bayesian LASSO",
}
MOST_STEPS = 10_000
SETTING = between(SMALLEST_LAM, LARGEST_R)
#: The controls whose choices depend on the data.
PER_DATA = frozenset({"model", "across", "up"})
#: Those that start from a visitor's own data, and so tell of them.
FITTED = frozenset({"r", "lam"})
WEIGHTED = r", \quad V^{-1} = X^\top \Omega X + I / 10^2"
FORMULAS = {
    "logistic": (
        r"\omega_i \mid \beta \sim \mathrm{PG}(n_i, x_i^\top \beta), \quad \kappa_i = y_i - n_i/2",
        r"\beta \mid \omega \sim N(V X^\top \kappa, V)" + WEIGHTED,
    ),
    "negative-binomial": (
        r"\omega_i \mid \beta \sim \mathrm{PG}(y_i + r, x_i^\top \beta - \log r), \quad \kappa_i = (y_i - r)/2",
        r"\beta \mid \omega \sim N(V X^\top (\kappa + \omega \log r), V)" + WEIGHTED,
    ),
    "probit": (
        r"z_i \mid \beta \sim N(x_i^\top \beta, 1), \text{ cut to the sign that } y_i \text{ gives}",
        r"\beta \mid z \sim N\left(V X^\top z, V\right), \quad V^{-1} = X^\top X + I / 10^2",
    ),
    "lasso": (
        r"1/v_j \mid \beta \sim \text{Inverse Gaussian}\left(\lambda\sigma / |\beta_j|, \lambda^2\right)",
        r"\beta \mid v \sim N\left(V X^\top y, \sigma^2 V\right), \quad V^{-1} = X^\top X + \mathrm{diag}(1/v)",
    ),
}
STORY = (
    "The posterior is not Gaussian, but it would be if the latent variables were known. So the sampler alternates: "
    "draw them given β, then draw β from the Gaussian that they imply. The rings are that Gaussian, at one and two "
    "standard deviations. The shading holds 40, 70, 90 and 99% of the exact posterior, found by quadrature.",
    "The chain mixes well when the rings are nearly as wide as the posterior. With rare events they are far narrower, "
    "and it crawls. Metropolis, here with a proposal shaped to the posterior, does not care, and wins. Both should "
    "reach the Posterior row, found by quadrature or, with more coefficients, by a sampler that does not stall.",
    "In the simulated data only the first slope is not zero. Priors are N(0, 10²), or Laplace for the LASSO, whose "
    "noise σ is also sampled. The Challenger slope is per 10 °F from 70 °F; salmonella's log dose is log((dose + 10) "
    "/ 100). In your own table each predictor is standardised and an intercept is added, and r or λ starts from the "
    "data. Data: Dalal, Fowlkes and Hoadley (1989); Racine and others (1986); Margolin, Kaplan and Zeiger (1981).",
)


def show(form: Form, axes: Axes) -> Frame:
    own = form.state.data.table
    stale = PER_DATA if own is None else PER_DATA | FITTED
    source = data_choice(form, DATA, lambda _: stale)
    data = own if source == "own" and isinstance(own, Design) else REGRESSIONS[source]()
    kind = form.choice("model", "Model", {key: MODELS[key] for key in data.models}, then=refit)
    posterior = data, kind, _setting(form, data, kind, private=source == "own")
    model = form.cached(posterior, lambda: data.model(*posterior[1:]))
    seed = seed_control(form, "New chain")

    form.section("Run")
    target = form.number("steps", "Steps", 30, (0, *log_stops(10, MOST_STEPS)), between(0, MOST_STEPS))
    if target % 0.5:
        raise FieldError("steps", "Steps come in halves, such as 3 or 3.5")
    run = form.job("chain", (posterior, seed), lambda: Replay(model, seed), math.ceil(target), eager=True)
    answer = form.job("answer", posterior, lambda: Answer(model), Answer.steps_needed(model))
    reached = min(target, run.done)
    _transport(form, reached, target)
    compare = form.toggle("metropolis", "Compare with Metropolis")
    stall = Change({"data": "rare", "metropolis": "yes", "steps": 1000}, stale, refit=True)
    form.button("rare", "Show where it stalls", stall)
    pair = _pair(form, data, private=source == "own")
    if form.state.data.sheet is None:
        form.section("Results", aside=True)
        form.jump("coefficients", "All coefficients ↓")
    if picker := Picker.offer(form, "x1, x2, y"):
        pick_design(picker, lambda: PER_DATA | FITTED)
        return preview_frame(picker)

    chain, walker = run.chains(math.floor(reached))
    step = run.halves(math.ceil(reached)) if reached else None
    now = RunSnapshot(run, answer, data, chain, walker if compare else None, step, pair)
    arrived = reached == target  # on the way there, the time goes to the steps
    diagnostics = form.cached((run, now.steps, compare, arrived), lambda: diagnosed(now, arrived))
    plane = plane_chart(axes, now)
    cards: dict[str, Card] = {
        "latent": latent_chart(axes, now),
        "plane": plane,
        "fit": fit_chart(axes, now),
        "trace1": trace_chart(now, pair[0], plane.x),
        "trace2": trace_chart(now, pair[1], plane.y),
        "table": summary(now, diagnostics),
    }
    return Frame(
        _sentence(run.model.latent, reached, target, verdict(now, diagnostics)),
        cards,
        Grid(["latent plane trace1", "fit plane trace2", "table table table"], "1fr 1.45fr 1fr", "1fr 1fr auto"),
        projected=Grid(["latent plane", "trace2 plane"], "4fr 5fr", "1fr 1fr"),
        extras={"coefficients": coefficients(now, diagnostics[0])},
        formulas=FORMULAS[kind],
        story=STORY,
        draws={now.symbol(j): column[1:] for j, column in enumerate(chain.T)},
    )


def _transport(form: Form, reached: float, target: float) -> None:
    def stop_at(steps: float) -> Change:
        return Change({"steps": min(steps, MOST_STEPS)}, playing=False)

    def move_on() -> Change:
        steps = math.floor(target) + 1 + target // 40  # slowly at first, while single steps can still be followed
        return Change({"steps": steps}) if steps < MOST_STEPS else stop_at(steps)

    form.button("step", "Step", stop_at(reached + 0.5))
    if form.state.playing or reached < target:
        form.button("play", "Pause", stop_at(reached))
    else:
        form.button("play", "Play", Change(playing=True))
    form.button("reset", "Reset", stop_at(0))
    form.player = move_on


def _setting(form: Form, data: Design, kind: str, private: bool) -> float:
    """r or λ, for a model that has one."""
    if kind == "lasso":
        name = "lam"
        label = "λ, shrinkage"
        start = rounded(data.lam, 1)
    elif kind == "negative-binomial":
        name = "r"
        label = "r, dispersion"
        start = rounded(data.r, 2)
    else:
        return 0.0
    with form.private(private):
        return form.number(name, label, start, log_stops(min(start, 0.1), max(start, 100)), SETTING)


def _pair(form: Form, data: Design, private: bool) -> tuple[int, int]:
    if len(data.names) == 2:
        return 0, 1
    form.section("Coefficients to show")
    options = {str(j): name for j, name in enumerate(data.names)}
    with form.private(private):
        across = int(form.choice("across", "Across", options, then=refit))
        up = int(form.choice("up", "Up", options, "1", then=refit))
    if across == up:
        raise FieldError("up", "Choose two different coefficients")
    return across, up


def _sentence(latent: str, reached: float, target: float, worth: str) -> str:
    steps = math.floor(reached)
    if reached < target:
        return f"Running: {steps:,} of {math.floor(target):,} steps. Pause stops it here."
    if reached % 1:
        return (
            f"Step {steps + 1:,}, first half: new {latent} are drawn given β. "
            "They fix the Gaussian that β is drawn from next."
        )
    if not steps:
        return f"The chain starts at the large dot. Step draws {latent} given β, and then β given {latent}."
    return f"Step {steps:,}, second half: β is drawn from the Gaussian that {latent} fixed. {worth}".strip()


PAGE = Page("gibbs", "Gibbs", "How does a latent variable make sampling easy?", show)
