"""A whole exercise as a JSON file. docs/eliciting.md gives the format."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ..errors import InputError
from ..parameters import NON_NEGATIVE, REAL, Domain
from .experts import METHODS, Chips, Expert, Question, check_count
from .families import FAMILIES
from .judgements import CHANCE, CHIPS, MOST_JUDGEMENTS, Judgement

KIND, VERSION = "priors elicitation", 1
MOST_BYTES = 2_000_000
BINS = Domain(1, MOST_JUDGEMENTS, f"a whole number from 1 to {MOST_JUDGEMENTS}", whole=True)
T = TypeVar("T")


@dataclass(frozen=True)
class Exercise:
    """It holds what people said. Fits are worked out afresh."""

    question: Question
    experts: tuple[Expert, ...] = ()
    #: The answer given on the facilitator's own screen: that of a lone expert, or what a group agreed on.
    own: Expert | None = None
    #: The family that stands for the pool, if the pool itself is not the prior.
    pool_family: str = ""


def write_exercise(exercise: Exercise) -> str:
    question = exercise.question
    bounds = {"lower": question.lower, "upper": question.upper}
    document = {
        "format": KIND,
        "version": VERSION,
        "question": vars(question) | {name: None for name, bound in bounds.items() if math.isinf(bound)},
        "own": exercise.own and _written(exercise.own),
        "experts": [_written(expert) for expert in exercise.experts],
        "pool_family": exercise.pool_family,
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def read_exercise(content: bytes | str) -> Exercise:
    """Raises InputError, naming the field at fault. Judgements that contradict each other are kept."""
    if len(content) > MOST_BYTES:
        raise InputError(f"The file is {len(content) / 1e6:.1f} MB, and an exercise is at most {MOST_BYTES / 1e6:g} MB")
    try:
        document = json.loads(content, parse_int=float, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"The exercise is damaged at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError("The exercise is damaged: it must be JSON, saved as UTF-8") from None
    if not isinstance(document, dict) or document.pop("format", None) != KIND:
        raise InputError(f'This is not a saved exercise, which has "format": "{KIND}"')
    fields = _Fields(document, "the file")
    if (version := fields.number("version")) != VERSION:
        raise InputError(f"The exercise is of version {version:g}, and this release of Priors reads version {VERSION}")
    listed = fields.take("experts", list, "a list", [])
    check_count(len(listed))
    exercise = Exercise(
        fields.part("question", _question) or _question(_Fields({}, "question")),
        tuple(_expert(_Fields(each, f"expert {i}")) for i, each in enumerate(listed, 1)),
        fields.part("own", _expert),
        fields.one_of("pool_family", ["", *FAMILIES]),
    )
    return fields.finished(exercise)


def _written(expert: Expert) -> dict[str, Any]:
    quantiles = [judgement._asdict() for judgement in expert.quantiles]
    answer = {"chips": expert.chips._asdict()} if expert.chips else {"quantiles": quantiles}
    return {"name": expert.name, "weight": expert.weight, "family": expert.family, **answer}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(f"The exercise gives “{name[:40]}” twice in one place")
        fields[name] = value
    return fields


class _Fields:
    """A JSON object whose fields are taken one by one. A null is as good as a field left out."""

    def __init__(self, given: object, where: str) -> None:
        self.where = where
        if not isinstance(given, dict):
            raise self.fault("there must be fields between { and }")
        self._left = {name: value for name, value in given.items() if value is not None}

    def fault(self, reason: str) -> InputError:
        return InputError(f"In {self.where}, {reason}")

    def take(self, name: str, kind: type[T], words: str, default: T | None = None) -> T:
        value = self._left.pop(name, default)
        if not isinstance(value, kind):
            raise self.fault(f"“{name}” is missing" if value is None else f"“{name}” must be {words}")
        return value

    def text(self, name: str, default: str | None = "") -> str:
        return self.take(name, str, "text in quotes", default).encode(errors="replace").decode()

    def one_of(self, name: str, options: list[str]) -> str:
        if (value := self.text(name, options[0])) not in options:
            raise self.fault(f"“{name}” must be one of {', '.join(filter(None, options))}")
        return value

    def number(self, name: str, domain: Domain = REAL, default: float | None = None) -> float:
        value = self.take(name, float, "a number, with no quotes", default)
        return value if value == default else float(domain.check(f"In {self.where}", f"“{name}”", value))

    def optional(self, name: str) -> float | None:
        return self.number(name) if name in self._left else None

    def numbers(self, name: str, domain: Domain, default: list[float] | None = None) -> list[float]:
        values = self.take(name, list, "a list of numbers", default)
        if len(values) > MOST_JUDGEMENTS or not all(isinstance(value, float) for value in values):
            raise self.fault(f"“{name}” must be a list of at most {MOST_JUDGEMENTS} numbers")
        return [float(domain.check(f"In {self.where}", f"each of “{name}”", value)) for value in values]

    def part(self, name: str, read: Callable[["_Fields"], T]) -> T | None:
        return read(_Fields(self._left.pop(name), f"“{name}” of {self.where}")) if name in self._left else None

    def finished(self, result: T) -> T:
        """A field that is left may be a misspelt one, whose default would then be wrong."""
        for name in self._left:
            raise self.fault(f"“{name[:40]}” is not a known field")
        return result


def _question(fields: _Fields) -> Question:
    question = Question(
        fields.text("quantity", None),
        fields.text("unit"),
        fields.number("lower", default=-math.inf),
        fields.number("upper", default=math.inf),
        fields.one_of("method", list(METHODS)),
        tuple(fields.numbers("chances", CHANCE, list(Question.chances))),
        int(fields.number("bins", BINS, float(Question.bins))),
        fields.optional("grid_low"),
        fields.optional("grid_high"),
    )
    if question.lower >= question.upper:
        raise fields.fault("“lower” must be below “upper”")
    return fields.finished(question)


def _expert(fields: _Fields) -> Expert:
    listed = fields.take("quantiles", list, "a list", [])
    expert = Expert(
        fields.text("name"),
        tuple(_judgement(_Fields(each, f"a quantile of {fields.where}")) for each in listed),
        fields.part("chips", _chips),
        fields.one_of("family", ["", *FAMILIES]),
        fields.number("weight", NON_NEGATIVE, 1.0),
    )
    if expert.chips and expert.quantiles:
        raise fields.fault("there must be quantiles or chips, and not both")
    if len({judgement.probability for judgement in expert.quantiles}) < len(listed):
        raise fields.fault("two quantiles have the same probability")
    return fields.finished(expert)


def _judgement(fields: _Fields) -> Judgement:
    return fields.finished(Judgement(fields.number("probability", CHANCE), fields.number("value")))


def _chips(fields: _Fields) -> Chips:
    counts = tuple(map(int, fields.numbers("counts", CHIPS)))
    return fields.finished(Chips(counts, fields.number("low"), fields.number("high")))
