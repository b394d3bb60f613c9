"""From what experts say to a prior: their judgements, the curves that fit, what those imply, and their pool."""

from dataclasses import replace
from functools import partial

from dashboard.kit.axes import Axes
from dashboard.kit.cards import Frame, Page, Report, TextFile
from dashboard.kit.fields import FieldError, one_of
from dashboard.kit.form import Form, refit
from dashboard.kit.state import Change
from priors.elicitation.exercise import Exercise, write_exercise
from priors.elicitation.experts import Expert, Question
from priors.elicitation.families import FAMILIES
from priors.errors import InputError

from .answer import answer_controls, answer_texts
from .group import Group
from .lone import lone_picture
from .onward import Prior, code_of, onward_controls, pooled_prior
from .question import is_example, question_controls, question_texts
from .record import Parts, opened, report_of
from .returns import Returns, read_returns
from .wording import formula_of

FORMULAS = (
    r"\text{loss} = \sum_i \left(F(x_i) - p_i\right)^2",
    r"p_\text{pool}(x) = \sum_j w_j \, p_j(x) \Big/ \sum_j w_j",
)
STORY = (
    "The quantity has one true value, which nobody knows yet. Each answer says that it lies below a value x with a "
    "chance p, and a stack of chips says the same at the edge of each column. For every family of curves that suits "
    "the bounds, the fit is the one whose chances F(x) come closest, as in the Sheffield framework, SHELF.",
    "A few answers never settle the tails, so check what the curve says there. A curve that would run past a bound is "
    "cut off. Where that spoils its fit, what was cut goes back into the tail beyond the last answer. If that leaves "
    "a visible step, the curve is not chosen for you.",
    "Experts answer alone, so that none is anchored by another. Their answers travel in their own links, and the "
    "server keeps nothing. The pool averages their curves with weights w, so it is wide where they disagree.",
)
EXPERT_STORY = (
    "The quantity has one true value, which nobody knows yet. The questions are about that value, and not about how "
    "one case differs from the next. Please answer alone.",
    "When the curve says what you believe, add your name, copy your answer and send it to whoever asked you. "
    "Nothing reaches them until you do.",
)
VIEWS = {"group": "The experts' answers", "own": "One answer, given here"}
#: Made-up experts, which stand in while no answers have been pasted.
PANELS = {"agree": "expert,25%,50%,75%\nA,22,25,28\nB,23,27,31"}
PANELS["differ"] = PANELS["agree"] + "\nC,52,55,58"
PANEL_LABELS = {"none": "None", "agree": "Two who agree", "differ": "A third who does not"}
#: In the link that an expert is sent.
FOR_EXPERT = {"for": "expert"}


def show(form: Form, axes: Axes) -> Frame:
    return _for_expert(form, axes) if "for" in form.state.texts else _for_facilitator(form, axes)


def _for_expert(form: Form, axes: Axes) -> Frame:
    """The question is fixed: its controls stand in no table, so they do not show."""
    form.read("for", "", lambda text: one_of(text, "This", FOR_EXPERT.values()))
    with form.in_table():
        question = question_controls(form)
    name = form.line("name", "Your name", "", str.strip)
    expert = answer_controls(form, question, alone=True)
    _clear_button(form, question)
    texts = FOR_EXPERT | question_texts(question) | {"name": name} | answer_texts(question, expert)
    form.share("answer", "Copy my answer, to send back", texts)
    return replace(lone_picture(form, axes, question, expert).frame, extras={}, story=EXPERT_STORY)


def _for_facilitator(form: Form, axes: Axes) -> Frame:
    question = question_controls(form)
    text = form.state.texts.get("answers", "")
    pasted = bool(text.strip())
    returns = _returns(form, question, text if pasted else PANELS.get(form.state.texts.get("panel", ""), ""))
    group = None
    pooling = False
    if returns.experts or returns.faults:
        with form.private(pasted, lasting=True):
            pooling = form.choice("show", "Show", VIEWS, then=refit) == "group"
            group = Group(form, question, returns.experts, returns.faults)
    own = answer_controls(form, question, alone=False, hidden=pooling)

    form.private_axes = pooling and pasted
    with form.private(form.private_axes, lasting=True):
        if group and pooling:
            fit = None
            frame = group.frame(axes)
            prior = pooled_prior(form, question, group.pool) if group.pool else None
        else:
            _clear_button(form, question)
            frame, fit = lone_picture(form, axes, question, own)
            prior = Prior(fit.law, f"{formula_of(fit)}.") if fit else None
        if fit:
            form.jump("ranking", "Every curve, ranked ↓")
        _experts_controls(form, question, returns, folded=not group)
        code = onward_controls(form, question, prior) if prior else {}

    def report() -> Report:
        return report_of(question, (own, fit) if fit else None, group, _in_words(prior))

    form.section("Take it away", aside=True)
    form.report("record", "Download the record", report)
    _file_controls(form, question, own, group, unread=bool(returns.faults))
    formulas = FORMULAS[::-1] if pooling else FORMULAS
    return replace(frame, extras={**frame.extras, **code}, formulas=formulas, story=STORY)


def _returns(form: Form, question: Question, text: str) -> Returns:
    """The box is read before it is declared, since what it holds decides the controls above it."""
    try:
        return form.cached(("returns", text, question), lambda: read_returns(text, question))
    except InputError as error:
        raise FieldError("answers", str(error)) from None


def _experts_controls(form: Form, question: Question, returns: Returns, folded: bool) -> None:
    form.section("Several experts", folded=folded, aside=True)
    form.share("invite", "Copy a link for the experts", FOR_EXPERT | question_texts(question))
    hint = "Paste the links that they send back, or a table:\nexpert, 25%, median, 75%"
    form.text("answers", "Their answers", hint, then=partial(_pasted, question))
    if not form.texts["answers"].strip():
        form.choice("panel", "Or examples", PANEL_LABELS, then=refit)
    if returns.other_question:
        form.button("adopt", "Use their question", _asking(returns.other_question))


def _pasted(question: Question, text: str) -> Change:
    """A page that still has the example takes its question from the links."""
    returns = read_returns(text, question) if is_example(question) else None
    if returns and returns.other_question and not returns.experts:
        return _asking(returns.other_question)
    return Change(refit=True)


def _asking(question: Question) -> Change:
    return Change(question_texts(question), refit=True)


def _clear_button(form: Form, question: Question) -> None:
    if question.method == "roulette":
        form.button("clear", "Clear the chips", Change({"chips": ""}))


def _file_controls(form: Form, question: Question, own: Expert, group: Group | None, unread: bool) -> None:
    def save() -> TextFile:
        family = form.state.texts.get("pool", "")
        exercise = Exercise(question, group.experts if group else (), own, family if family in FAMILIES else "")
        return TextFile("elicitation.json", write_exercise(exercise))

    form.section("Save or open", folded=True)
    form.report("save", "Save the exercise", save)
    if unread:
        form.note("unsaved", "Links and lines that are left out will not be in the file.")
    form.upload("file", "Open a saved exercise, or add a table of experts", "", partial(opened, form, question))


def _in_words(prior: Prior | None) -> Parts:
    return (
        [prior.words, code_of(prior.law)]
        if prior
        else ["There is none yet: the answers are incomplete, or contradict each other."]
    )


PAGE = Page("elicit", "Elicit", "What prior says what this expert believes?", show)
