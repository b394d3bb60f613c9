"""Many judgements are ranked just after the reply. Meanwhile the family that last led is fitted alone."""

from dataclasses import replace
from functools import partial

from dashboard.kit.cards import Table
from dashboard.kit.form import Form
from dashboard.kit.memory import shared
from dashboard.kit.state import Job
from dashboard.kit.words import number, percent
from priors.elicitation.experts import Expert, Question
from priors.elicitation.families import suitable
from priors.elicitation.feedback import typical_gap
from priors.elicitation.fits import Fit, elicit, preferred
from priors.elicitation.judgements import Judgement

from .chips import CHIPS
from .question import figures
from .wording import formula_of, spread_of

LEVELS = (0.01, 0.05, 0.95, 0.99)
FEW = 3  # judgements, which are ranked in less time than a second picture takes


class Ranking:
    """A job of one step."""

    def __init__(self, question: Question, judgements: tuple[Judgement, ...], leader: str) -> None:
        self._arguments = judgements, question.lower, question.upper
        self.leader = leader
        self.fits: list[Fit] = []
        self.done = 0

    def step(self) -> None:
        self.fits = shared(elicit, *self._arguments)
        self.leader = preferred(self.fits).family
        self.done = 1


def job_in_hand(form: Form, name: str) -> Job | None:
    """That of the last picture, unless this one has new controls, as a step of a lesson does. Then nothing waits."""
    work = form.state.jobs.get(name)
    # Each change of the grid forgets the chips, which does not make them new.
    return work.job if work and form.texts.keys() - {CHIPS} <= form.state.texts.keys() else None


def fitted(form: Form, question: Question, expert: Expert | None) -> tuple[Fit | None, list[Fit]]:
    """The fit to show, and the ranking if it is ready. With no expert there are neither."""
    judgements = expert.judgements if expert else ()
    before = job_in_hand(form, "ranking")
    key = judgements, question.lower, question.upper

    def start() -> Ranking:
        ranking = Ranking(question, judgements, before.leader if isinstance(before, Ranking) else "")
        if expert and (not before or len(judgements) <= FEW):
            ranking.step()
        return ranking

    ranking = form.job("ranking", key, start, goal=1 if expert else 0, rests=False)
    if not expert:
        return None, []
    chances = len({judgement.probability for judgement in judgements})
    offered = [family.name for family in suitable(question.lower, question.upper, chances)]
    family = expert.family or (ranking.leader if ranking.leader in offered else offered[0])
    ranked = next((fit for fit in ranking.fits if fit.family == family), None)
    alone = partial(replace(expert, family=family).fit, question.lower, question.upper)
    return ranked or form.cached(("fit", key, family), alone), ranking.fits


def ranking_table(fits: list[Fit]) -> Table:
    head = ["curve", "typical gap", "loss", *(f"{percent(level)} below" for level in LEVELS), "prior"]
    rows = [
        [
            fit.title,
            f"{100 * typical_gap(fit):.1f}%",
            number(fit.loss, 3),
            *(figures(fit.bounds, value, spread_of(fit)) for value in fit.quantiles(LEVELS)),
            formula_of(fit) + (" with a step" if fit.stepped else ""),
        ]
        for fit in fits
    ]
    return Table("Every curve that suits, with the closest first", head, rows)
