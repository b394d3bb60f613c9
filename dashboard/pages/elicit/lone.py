"""The picture of one expert's answer."""

from typing import NamedTuple

from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Frame, Grid, Table
from dashboard.kit.cells import Prose
from dashboard.kit.form import Form
from priors.elicitation.experts import Expert, Question
from priors.elicitation.feedback import rivals
from priors.elicitation.fits import Fit
from priors.errors import InputError

from .answer import CHIP_PROMPT, PROMPT, answer_card, obstacles, unanswered
from .charts import one_expert
from .ranking import fitted, ranking_table
from .wording import feedback_of, sentence_of

COLUMNS, ROWS = "1fr 1fr", "1.15fr 1fr"


class Lone(NamedTuple):
    frame: Frame
    #: None while the answer is incomplete, or contradicts itself.
    fit: Fit | None


def lone_picture(form: Form, axes: Axes, question: Question, expert: Expert) -> Lone:
    cards: dict[str, Card] = {"ask": answer_card(question)}
    faults = unanswered(question, expert) or obstacles(question, expert)
    try:
        fit, fits = fitted(form, question, None if faults else expert)
    except InputError as error:
        fit, faults = None, [str(error).removeprefix("elicit: ").capitalize() + "."]
    if fit is None:
        if faults[0] not in (PROMPT, CHIP_PROMPT):  # which the sentence gives, and are nothing to mend
            cards["mend"] = prose_card("Before there can be a curve", faults)
        grid = Grid(["ask mend" if "mend" in cards else "ask .", ". ."], COLUMNS, ROWS)
        return Lone(Frame(faults[0], cards, grid), None)

    charts = one_expert(axes, question, fit, rivals(fit, fits), expert.chips)
    cards["density"] = charts["density"]
    cards["feedback"] = prose_card("Does this sound like you?", feedback_of(question, fit, fits))
    cards["cdf"] = charts["cdf"]
    frame = Frame(
        sentence_of(question, fit),
        cards,
        Grid(["ask density", "feedback cdf"], COLUMNS, ROWS),
        extras={"ranking": form.cached(("ranked", *fits), lambda: ranking_table(fits))},
        projected=Grid(["ask density", "ask cdf"], "1fr 1.2fr", "1fr 1fr"),
    )
    return Lone(frame, fit)


def prose_card(title: str, sentences: list[str]) -> Table:
    return Table(title, [], [[Prose(sentence)] for sentence in sentences])
