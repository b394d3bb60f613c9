"""What is kept of an exercise: a report to read, and a file to open again."""

import re

from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Report, Table
from dashboard.kit.form import Form
from dashboard.kit.state import Change, State
from dashboard.kit.words import number, percent
from priors.elicitation.exercise import read_exercise
from priors.elicitation.experts import Expert, Question
from priors.elicitation.feedback import rivals
from priors.elicitation.fits import Fit, elicit
from priors.elicitation.table import read_judgements
from priors.errors import InputError

from .answer import answer_controls, answer_texts, said
from .charts import one_expert, value_axis
from .group import Group
from .question import METHOD_LABELS, heading_of, question_controls, question_texts, stated
from .ranking import ranking_table
from .returns import write_returns
from .wording import feedback_of, formula_of

METHOD = (
    "Every family that suits the bounds was fitted by least squares on the cumulative probabilities. The loss is the "
    "sum of the squared gaps between the stated chances and the fitted ones."
)
Parts = list[str | Card]


def report_of(question: Question, own: tuple[Expert, Fit] | None, group: Group | None, prior: Parts) -> Report:
    """`prior` names the one that was chosen, and gives its code."""
    asked = METHOD_LABELS[question.method]
    sections: dict[str, Parts] = {
        "The question": [f"{heading_of(question)}.", f"Asked for: {asked[0].lower()}{asked[1:]}.", METHOD]
    }
    if own:
        sections |= _lone_sections(question, *own)
    if group:
        sections["The experts"] = [group.answers_table(), *group.faults]
        if group.pool:
            axes = Axes({})
            x = value_axis(axes, question, [member.span for member in group.pool.members])
            sections["The pool"] = [group.pool.sentence, *group.charts(axes, x, group.pool).values()]
        sections["Each expert's fit and feedback"] = [
            f"{name}: {_fit_and_feedback(question, member.fit)}" for name, member in group.members.items()
        ]
    return Report("A record of elicitation", sections | {"The prior": prior})


def opened(form: Form, question: Question, content: bytes) -> Change:
    """A saved exercise takes the place of all that is on the page. A table adds to the experts."""
    if re.match(rb"\W*\{", content):  # after any byte order mark
        return _exercise_change(form, content)
    experts = read_judgements(content, question.in_shares)
    before = form.state.pending.get("answers", form.texts["answers"]).rstrip()
    text = (before + "\n" if before else "") + write_returns(question, tuple(experts))
    return Change({"answers": text, "show": "group"}, refit=True)


def _exercise_change(form: Form, content: bytes) -> Change:
    exercise = read_exercise(content)
    question = exercise.question
    texts = question_texts(question) | answer_texts(question, exercise.own or Expert(""))
    texts["answers"] = write_returns(question, exercise.experts)
    if exercise.pool_family:
        texts["pool"] = exercise.pool_family
    trial = Form(State(texts), {})
    try:
        answer_controls(trial, question_controls(trial), alone=True)
    except InputError as error:
        raise InputError(f"The page cannot show this exercise: {error}") from None
    return Change(texts, forget=form.all_but(()), refit=True)


def _lone_sections(question: Question, expert: Expert, fit: Fit) -> dict[str, Parts]:
    fits = elicit(fit.judgements, *fit.bounds)
    charts = one_expert(Axes({}), question, fit, rivals(fit, fits), expert.chips)
    rows = [[stated(question, x), percent(p), percent(fit.cdf(x))] for p, x in fit.judgements]
    table = Table("The chance of being below each value", ["value", "stated", "fitted"], rows)
    return {
        "The judgements": [f"The answer{f' of {expert.name}' if expert.name else ''}: {said(expert)}.", table],
        "The fit": [f"{formula_of(fit)}.", *charts.values(), ranking_table(fits)],
        "The feedback": [*feedback_of(question, fit, fits)],
    }


def _fit_and_feedback(question: Question, fit: Fit) -> str:
    feedback = feedback_of(question, fit, elicit(fit.judgements, *fit.bounds))
    return f"{formula_of(fit)}, with loss {number(fit.loss, 3)}. {' '.join(feedback)}"
