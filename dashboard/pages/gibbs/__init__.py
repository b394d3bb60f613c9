"""Augmented Gibbs samplers, half a step at a time, beside random-walk Metropolis."""

import math
import time

from dashboard.controls.common import seed_control
from dashboard.controls.picker import Picker, data_choice
from dashboard.controls.regressions import DATA_SETS, Regression, pick_regression
from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Frame, Grid, Page
from dashboard.kit.form import LEAVE, TICK, FieldError, Form, between
from dashboard.kit.stops import log_stops
from priors import gibbs
from priors.gibbs.answer import Answer
from priors.gibbs.defaults import LARGEST_R, lam_with_free_intercept
from priors.gibbs.model import Model
from priors.gibbs.replay import Run

from .charts import RunSnapshot, fit_chart, latent_chart, plane_chart, trace_chart
from .summaries import coefficients, summary, verdict

MODELS = {
    "logistic": "Logistic",
    "probit": "Probit",
    "negative-binomial": "Negative binomial",
    "lasso": "Bayesian LASSO",
}
MOST_STEPS = 10_000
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
    if form.changed & {"data", "model"}:
        stale = PER_DATA if "data" in form.changed else frozenset()
        if stale and "own" in form.memory:
            stale |= FITTED
        form.restart({}, forget=stale - form.changed)
    source = data_choice(form, {key: label for key, (label, _) in DATA_SETS.items()})
    data: Regression = form.memory["own"] if source == "own" else DATA_SETS[source][1]()
    kind = form.choice("model", "Model", {key: MODELS[key] for key in data.models})
    form.section("Run")
    target, playing = _transport(form)
    compare = form.toggle("metropolis", "Compare with Metropolis")
    seed = seed_control(form, "New chain")
    if form.button("rare", "Show where it stalls"):
        form.restart({"data": "rare", "metropolis": "yes", "steps": 1000}, forget=PER_DATA)
    run, answer = _run(form, data, kind, seed)
    pair = _pair(form, data)
    form.section("Results", aside=True)
    form.add("jump", "coefficients", "All coefficients ↓")
    if picker := Picker.offer(form, "x1, x2, y"):
        pick_regression(picker, forget=PER_DATA | FITTED)

    # A slider has to answer at once, and a tick must not keep other visitors waiting, unless it is in a thread.
    deadline = time.perf_counter() + (0.008 if form.pressed != TICK else 0.2 if source == "own" else 0.025)
    run.grow(math.ceil(target), deadline)
    if form.pressed == TICK:
        answer.grow(deadline)
    reached = form.memory["reached"] = min(target, run.steps)
    if playing or reached < target:
        form.relabel("play", "Pause")
    chain, walker = run.chains(math.floor(reached))
    step = run.step(math.ceil(reached)) if reached else None
    now = RunSnapshot(run, answer, data, chain, walker if compare else None, step, pair)
    diagnosed = now.steps if reached == target else 0  # on the way there, the time goes to the steps
    diagnostics = [run.diagnostics(i, diagnosed, data.to_units[0]) for i in range(len(now.chains))]
    plane = plane_chart(axes, now)
    cards: dict[str, Card] = {
        "latent": latent_chart(axes, now),
        "plane": plane,
        "fit": fit_chart(axes, now),
        "trace1": trace_chart(now, pair[0], plane.x),
        "trace2": trace_chart(now, pair[1], plane.y),
        "table": picker.preview() if picker else summary(now, diagnostics),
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
        progress=reached / target if reached < target else reached / MOST_STEPS if playing else answer.progress,
        pause_ms=40 if playing and reached == target else 0,
    )


def _transport(form: Form) -> tuple[float, bool]:
    """The number of steps to show, in halves, and whether it is still growing."""
    reached, playing = form.memory.get("reached", 0), form.memory.get("playing", False)
    stepped, toggled, reset = form.button("step", "Step"), form.button("play", "Play"), form.button("reset", "Reset")
    target = form.number("steps", "Steps", 30, (0, *log_stops(10, MOST_STEPS)), between(0, MOST_STEPS))
    if target % 0.5:
        raise FieldError("steps", "Steps come in halves, such as 3 or 3.5")
    if stepped or toggled or reset or form.pressed == LEAVE:
        form.memory["playing"] = toggled and not (playing or reached < target)
        form.restart({"steps": 0 if reset else min(reached + 0.5 * stepped, MOST_STEPS)}, keep_axes=True)
    if form.pressed == TICK and playing and reached == target:
        # Slowly at first, while single steps can still be followed.
        target = min(math.floor(target) + 1 + target // 40, MOST_STEPS)
        form.memory["playing"] = target < MOST_STEPS
        form.restart({"steps": target}, keep_axes=True)
    return target, playing


def _run(form: Form, data: Regression, kind: str, seed: int) -> tuple[Run, Answer]:
    """The visitor's run, kept until the posterior or the seed changes."""
    value = 0.0
    if kind in ("negative-binomial", "lasso"):
        form.section("Model")
        name, label, start = ("lam", "λ, shrinkage", data.lam) if kind == "lasso" else ("r", "r, dispersion", data.r)
        stops = log_stops(min(start, 0.1), max(start, 100))
        with form.private(form.secret_axes):
            value = form.number(name, label, start, stops, between(1e-12, LARGEST_R))
    if form.memory.get("key") != (key := (data, kind, value)):
        form.memory |= {"key": key, "answer": Answer(_model(data, kind, value)), "run": None}
    answer: Answer = form.memory["answer"]
    if not form.memory["run"] or form.memory["run"].seed != seed:
        form.memory["run"] = Run(answer.model, seed)
    return form.memory["run"], answer


def _model(data: Regression, kind: str, value: float) -> Model:
    if kind == "lasso":
        return gibbs.Lasso(data.X, data.y, lam_with_free_intercept(value, data.X, data.y) if data.intercept else value)
    if kind == "negative-binomial":
        return gibbs.NegativeBinomial(data.X, data.y, value)
    return (gibbs.Logistic if kind == "logistic" else gibbs.Probit)(data.X, data.y, data.trials)


def _pair(form: Form, data: Regression) -> tuple[int, int]:
    if len(data.names) == 2:
        return 0, 1
    form.section("Coefficients to show")
    options = {str(j): name for j, name in enumerate(data.names)}
    with form.private(form.secret_axes):
        across, up = int(form.choice("across", "Across", options)), int(form.choice("up", "Up", options, "1"))
    if across == up:
        raise FieldError("up" if "across" not in form.changed else "across", "Choose two different coefficients")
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
