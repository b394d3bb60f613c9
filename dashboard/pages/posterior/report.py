"""The analysis as a document: what a paper's methods and results need, and the means to check them."""

from importlib.metadata import version

import numpy as np

from dashboard.kit.axes import Axes
from dashboard.kit.cards import Code, Report, Table
from dashboard.kit.words import number, to_text
from priors.snippets.meta_analysis import Settings, meta_analysis_code

from .analysis import Analysis
from .charts import tau_chart
from .choices import Prior
from .forest import confidence_intervals, forest_chart
from .meaning import meaning
from .sensitivity import conclusion, sensitivity_chart, stretch_of, swept
from .tables import answer_table, chance, heterogeneity
from .units import PLAIN

LONGEST_NAME = 40  # of a study in the figure, which is wider than the page's


def report(analysis: Analysis, shrunken: bool, log: bool, scale_from_data: bool) -> Report:
    axes = Axes({})
    stretch = stretch_of(analysis)
    found = swept(analysis.groups, stretch.unit, stretch.x, analysis.question)
    verdict = conclusion(analysis, stretch, found)
    varied = (
        f"The {stretch.x.label} ran from {number(stretch.x.low, 2)} to {number(stretch.x.high, 2)}, for "
        f"{analysis.main.name}. The {verdict.lower()}. The upright line is the interval under that prior as it was set."
    )
    left_out = [f"Row {row} ({label}) was left out: {reason}." for row, label, reason in analysis.studies.left_out]
    return Report(
        f"Bayesian meta-analysis: {analysis.title}",
        {
            "Methods": [_methods(analysis, scale_from_data)],
            "Results": [*_results(analysis), answer_table(analysis, full_names=True)],
            "Figures": [
                forest_chart(axes, analysis, shrunken, LONGEST_NAME),
                "A square's area shows its weight, the diamond is the pooled mean, and the bar is the prediction.",
                tau_chart(axes, analysis, log),
                sensitivity_chart(analysis, stretch, found, verdict),
                varied,
            ],
            "Each effect": _effects(analysis),
            "Data as read": [*left_out, _data(analysis)],
            "Code": [_code(analysis)],
        },
    )


def _methods(analysis: Analysis, scale_from_data: bool) -> str:
    studies, units, question, main = analysis.studies, analysis.units, analysis.question, analysis.main
    arms = f" ({studies.numerator} against {studies.denominator})" if studies.numerator else ""
    said = [
        f"We pooled the {units.analysed_name}{arms} of {studies.y.size:,} {units.members} in a Bayesian random-effects "
        "model, in which each estimate is Normal about its true effect with its standard error taken as known, and the "
        "true effects are Normal with mean μ and standard deviation τ.",
        *studies.notes,
        f"The prior on μ was {f'{question.mu_prior}, by mean and sd' if question.mu_prior else 'flat'}.",
        f"The heterogeneity prior was {_described(main)}, under which {meaning(analysis.form, units, main)}.",
    ]
    if others := [_described(prior) for prior in analysis.priors if prior != main]:
        said.append(f"To test sensitivity, we also used {'; and '.join(others)}.")
    if scale_from_data:
        said.append("The priors' common scale was not chosen beforehand, but taken from the spread of the estimates.")
    said += [
        f"Posteriors were computed by numerical integration, with no sampling, in Priors {version('priors')}.",
        f"We report posterior medians with {'shortest' if question.shortest else 'central'} {question.level} credible "
        f"intervals{'' if units.kind is PLAIN else f', found for the {units.analysed_name} and transformed back'}.",
        "I² is τ² / (τ² + s²), where s² is the typical variance of Higgins and Thompson (2002).",
    ]
    return " ".join(said)


def _described(prior: Prior) -> str:
    if prior.law is None:
        return "an improper uniform prior on τ"
    if prior.source:
        return f"the empirical prior of {prior.source}, whose median for τ is {number(prior.law.median(), 2)}"
    return prior.name if "τ²" in prior.name else f"{prior.name} on τ"


def _results(analysis: Analysis) -> list[str]:
    units, question = analysis.units, analysis.question
    if not (answer := analysis.answers.get(analysis.main.key)):
        return ["The main prior gives an improper posterior, so it has no results."]
    tau, i_squared = heterogeneity(answer)
    threshold = units.spell_exact(question.threshold)
    return [
        f"The pooled {units.name} was {units.spell_interval(answer.summary.mu)}, and the probability that it is below "
        f"{threshold} was {chance(answer.below[0])}. The {units.name} predicted for a new {units.member} was "
        f"{units.spell_interval(answer.summary.prediction)}, and the probability that it is below {threshold} was "
        f"{chance(answer.below[1])}. The heterogeneity τ, in the units of the {units.analysed_name}, was {tau}, and I² "
        f"was {i_squared}. Brackets hold {question.level} intervals."
    ]


def _data(analysis: Analysis) -> Table:
    studies, units = analysis.studies, analysis.units
    head = [units.member.capitalize(), *(studies.headings.get(role, role) for role in studies.columns)]
    columns = [studies.labels, *([to_text(value) for value in column] for column in studies.columns.values())]
    head += [f"y, {units.analysed_name}", "Its standard error"]
    columns += [[number(value, 6, studies.se.min()) for value in column] for column in (studies.y, studies.se)]
    return Table("", head, list(zip(*columns, strict=True)))


def _effects(analysis: Analysis) -> list[Table]:
    studies, units, question = analysis.studies, analysis.units, analysis.question
    if not (answer := analysis.answers.get(analysis.main.key)):
        return []
    posterior = answer.tau.law
    head = [units.member.capitalize(), f"Estimate [{question.level}]", f"Shrunken [{question.level}]", "Weight"]
    observed = confidence_intervals(studies, question.mass)
    shrunken = np.array(posterior.shrunken(question.mass, shortest=question.shortest))
    intervals = (map(units.spell_interval, each.T.tolist()) for each in (observed, shrunken))
    weights = (f"{weight:.1%}" for weight in posterior.weights())
    return [Table(f"Under {analysis.main.name}", head, list(zip(studies.labels, *intervals, weights, strict=True)))]


def _code(analysis: Analysis) -> Code:
    # The main prior comes first.
    priors = sorted(analysis.priors, key=lambda prior: prior != analysis.main)
    laws = {prior.name: prior.law for prior in priors if prior.key in analysis.answers}
    snippets = meta_analysis_code(analysis.studies, laws, Settings(**analysis.question._asdict()))
    return Code(f"Each prints its results in the units of the {analysis.units.analysed_name}", snippets)
