"""What comes back from the experts: their links, or a table of their judgements."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode

from dashboard.kit.form import Form
from dashboard.kit.state import State
from dashboard.kit.words import to_text
from priors.elicitation.experts import Expert, Question, check_count
from priors.elicitation.table import read_judgements
from priors.errors import InputError
from priors.parameters import NON_NEGATIVE

from .answer import answer_controls, answer_texts
from .question import SUBJECT, heading_of, question_controls, question_texts, subject_of

#: The query of a link to this page, without what a sentence or a mail program puts after it.
QUERY = re.compile(r"\bpage=elicit&(?:(?!https?://)[^\s<>\"\]|;])*")
#: The same, inside the address of a mail program's link checker.
WRAPPED = re.compile(r"page%3Delicit%26[^\s&<>\"]*", re.IGNORECASE)


class Returns(NamedTuple):
    experts: tuple[Expert, ...]
    #: A sentence for each link that was left out, and for any other text that was.
    faults: tuple[str, ...]
    #: That of the first link that answers another question.
    other_question: Question | None


def read_returns(text: str, question: Question) -> Returns:
    """Raises InputError only if there is no link, and the text is no table either."""
    queries = list(_queries(text))
    check_count(len({query for _, query in queries}))
    experts: list[Expert] = []
    faults = []
    other_question = None
    seen = set()
    for line, query in queries:
        texts = dict(parse_qsl(query, keep_blank_values=True))
        who = f"The link of {texts['name'][:40]}" if texts.get("name") else f"The link in line {line}"
        try:
            asked, expert = _read_link(texts, question)
        except InputError as error:
            faults.append(f"{who} is left out: {error}.")
            continue
        if subject_of(asked) != subject_of(question):
            faults.append(f"{who} is left out, since it answers another question: {heading_of(asked)}.")
            other_question = other_question or asked
        elif expert in seen and (expert.name or query in seen):
            faults.append(f"{who} is there twice, and counts once.")
        else:
            experts.append(expert)
            seen |= {expert, query}
    linked = {line for line, _ in queries}
    rest = "\n".join("" if i in linked else line for i, line in enumerate(text.splitlines(), 1))
    if rest.strip():
        try:
            experts += read_judgements(rest.encode(errors="replace"), question.in_shares)
        except InputError as error:
            if not queries:
                raise InputError(f"There is no link to this page here. Read as a table: {error}") from None
            if re.search(r"\d", rest):
                faults.append(f"Lines with no link are passed over. Read as a table: {error}.")
    check_count(len(experts))
    return Returns(_named(experts), tuple(faults), other_question)


def write_returns(question: Question, experts: tuple[Expert, ...]) -> str:
    """A short link for each, which leaves the question to the page."""
    lines = []
    for expert in experts:
        weight = {"weight": to_text(expert.weight)} if expert.weight != 1 else {}
        texts = {"page": "elicit", "name": expert.name, **weight, **answer_texts(question, expert)}
        lines.append(f"?{urlencode(texts, safe=',')}\n")
    return "".join(lines)


def _queries(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.replace("&amp;", "&").splitlines(), 1):
        found = QUERY.findall(line) or map(unquote, WRAPPED.findall(line))
        for query in dict.fromkeys(each.rstrip(".,)'") for each in found):
            yield number, query


def _read_link(texts: Mapping[str, str], question: Question) -> tuple[Question, Expert]:
    """By the page's own controls, so that a link means here what it means when it is opened."""
    if "family" not in texts:  # which comes after the answers
        raise InputError("it holds no answer, or has been cut short")
    subject = {name: text for name, text in question_texts(question).items() if name in SUBJECT}
    form = Form(State(subject | dict(texts)), {})
    asked = question_controls(form)
    expert = answer_controls(form, asked, alone=True)
    name = form.line("name", "Name", "", str.strip)
    return asked, replace(expert, name=name, weight=form.number("weight", "The weight", 1, (), NON_NEGATIVE))


def _named(experts: list[Expert]) -> tuple[Expert, ...]:
    """No two have the same name."""
    named: dict[str, Expert] = {}
    for i, expert in enumerate(experts, 1):
        name = base = expert.name or f"Expert {i}"
        count = 1
        while name in named:
            count += 1
            name = f"{base} ({count})"
        named[name] = replace(expert, name=name)
    return tuple(named.values())
