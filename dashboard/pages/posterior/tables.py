"""The answer under every prior, in tables and in words."""

from dashboard.kit.cards import Table
from dashboard.kit.words import moment, number, percent
from priors.inference.scale_posterior import ScalePosterior
from priors.scalar import Scalar

from .analysis import QUANTILES, Analysis, Answer
from .meaning import meaning
from .units import bracketed

SMALLEST_CHANCE = 1e-6


def answer_table(analysis: Analysis, full_names: bool = False) -> Table:
    units, question = analysis.units, analysis.question
    head = [
        f"Median [{question.level} {'shortest' if question.shortest else 'interval'}]",
        "μ" if len(units.name) > 12 else f"Pooled {units.name}",
        f"P(pooled < {units.spell_exact(question.threshold)})",
        f"New {units.member}",
        "τ",
        "I²",
    ]
    rows = []
    for prior in analysis.priors:
        cells = ["improper"] * 5
        if answer := analysis.answers.get(prior.key):
            mu, prediction, *_ = answer.summary
            cells = [units.spell_interval(mu), chance(answer.below[0]), units.spell_interval(prediction)]
            cells += heterogeneity(answer)
        rows.append([prior.name if full_names else prior.label, *cells])
    return Table("", head, rows, [prior.ink for prior in analysis.priors])


def heterogeneity(answer: Answer) -> tuple[str, str]:
    """τ and I², each with its interval."""
    _, _, tau, i_squared = answer.summary
    return bracketed(map(answer.tau.spell, tau)), bracketed(f"{share:.0%}" for share in i_squared)


def quantile_table(analysis: Analysis) -> Table:
    rows = []
    for prior in analysis.priors:
        after = ["improper"] * (len(QUANTILES) + 1)
        if answer := analysis.answers.get(prior.key):
            after = [answer.tau.spell(answer.tau.quantile[q]) for q in QUANTILES]
            after.append(moment(analysis.keep(ScalePosterior.mean, answer.tau.law), 3, answer.tau.resolution))
        rows.append(
            [prior.label, number(analysis.keep(Scalar.median, prior.law), 3) if prior.law else "improper", *after]
        )
    head = ["τ", "prior median", f"posterior {percent(QUANTILES[0])}", *map(percent, QUANTILES[1:]), "mean"]
    notes = [f"{prior.label}: {meaning(analysis.form, analysis.units, prior)}." for prior in analysis.priors]
    return Table("τ before and after the data", head, rows, [prior.ink for prior in analysis.priors], notes)


def chance(p: float) -> str:
    if p < SMALLEST_CHANCE:
        return f"below {SMALLEST_CHANCE:.4%}"
    return f"over {1 - SMALLEST_CHANCE:.4%}" if p > 1 - SMALLEST_CHANCE else percent(p)


def sentence(analysis: Analysis) -> str:
    units, question = analysis.units, analysis.question
    said = []
    if answer := analysis.answers.get(analysis.main.key):
        median, low, high = map(units.spell, answer.summary.mu)
        mu_prior = question.mu_prior and f" and μ ~ {question.mu_prior}"
        said.append(
            f"With {analysis.studies.y.size:,} {units.members}, the pooled {units.name} is {median} "
            f"({question.level} interval {low} to {high}) under the {analysis.main.label}{mu_prior}."
        )
    taus = [(each.tau, prior.label) for prior in analysis.priors if (each := analysis.answers.get(prior.key))]
    if taus:
        taus.sort(key=lambda pair: pair[0].median)
        ends = (f"{tau.spell(tau.median)} under the {label}" for tau, label in dict.fromkeys([taus[0], taus[-1]]))
        said.append(f"The median of τ is {' and '.join(ends)}.")
    for prior in analysis.priors:
        if not (each := analysis.answers.get(prior.key)):
            said.append(f"The {prior.label} prior gives an improper posterior: it needs three {units.members} or more.")
        elif each.tau.law.tail_indices[1] <= 1:
            said.append(f"Under the {prior.label} prior its mean is infinite.")
    return " ".join(said)
