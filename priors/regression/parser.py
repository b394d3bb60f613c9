"""From the text of a formula, as lme4 and brms write it, to a `Formula`. It is parsed and never run."""

import re
from collections.abc import Collection, Iterable
from typing import NoReturn, TypeAlias

from ..errors import InputError
from .formula import Effects, Formula, Offset, Term

#: Terms in order, and False for one that was taken away.
Sum: TypeAlias = dict[frozenset[str], bool]

MOST_TERMS, MOST_DEPTH = 20_000, 20
NAME = r"`[^`\n]+`|[^\W\d][\w.]*"
TOKEN = re.compile(rf"{NAME}|\d+(?:\.\d+)?|\|\||\*\*|%\w*%|\S")
GRAMMAR = "A formula can have names, +, -, *, :, 0, a dot, factor(), offset(), trials(), (… | group) and (… || group)"
ONE: frozenset[str] = frozenset()


def parse_formula(text: str, columns: Collection[str] = ()) -> Formula:
    """A dot stands for those of `columns` that have no other part in the formula."""
    if not isinstance(text, str) or "~" not in text:
        raise InputError("A formula has a response, a ~ and predictors, as in y ~ x1 + x2 + (1 | clinic)")
    formula = _Parser(text, ()).formula()
    if formula.dotted:
        if not columns:
            raise InputError("A dot stands for the other columns of a table, so it needs a table")
        taken = {formula.response, *formula.variables} - set(formula.predictors)
        formula = _Parser(text, [name for name in columns if name not in taken]).formula()
    if formula.response in formula.variables:
        raise InputError(f"“{formula.response}” is the response, so it cannot also be a predictor")
    return formula


class _Parser:
    def __init__(self, text: str, dot: Collection[str]) -> None:
        self.tokens = ["", *reversed(TOKEN.findall(text))]
        self.dot = dot
        self.dotted = False
        self.depth = 0
        self.order: dict[str, int] = {}
        self.factors: set[str] = set()
        self.offsets: list[Offset] = []
        self.groups: list[Effects] = []

    def formula(self) -> Formula:
        response = "y" if self.tokens[-1] == "~" else self.name()
        trials = self.trials() if self.takes("|") else None
        self.expect("~")
        terms = self.ordered(self.sum(top=True))
        self.expect("")
        offsets = tuple(dict.fromkeys(self.offsets))
        return Formula(response, trials, terms, offsets, tuple(self.groups), frozenset(self.factors), self.dotted)

    def trials(self) -> str | int:
        if not self.calls("trials"):
            self.refuse()
        trials = int(self.tokens.pop()) if re.fullmatch(r"[0-9]{1,12}", self.tokens[-1]) else self.name()
        self.expect(")")
        return trials

    def sum(self, top: bool = False) -> Sum:
        terms: Sum = {}
        added = not self.takes("-")
        while True:
            if top and added and self.calls("offset"):
                self.offset()
            elif top and added and self.opens_group():
                self.group()
            else:
                terms |= {term: kept == added for term, kept in self.product().items()}
                _limit(len(terms))
            if self.tokens[-1] not in ("+", "-"):
                return terms
            added = self.tokens.pop() == "+"

    def product(self) -> Sum:
        terms = self.interaction()
        while self.takes("*"):
            other = self.interaction()
            terms = terms | other | _crossed(terms, other)
        return terms

    def interaction(self) -> Sum:
        terms = self.atom()
        while self.takes(":"):
            terms = _crossed(terms, self.atom())
        return terms

    def atom(self) -> Sum:
        if self.tokens[-1] in ("0", "1"):
            return {ONE: self.tokens.pop() == "1"}
        if self.takes("."):
            self.dotted = True
            return {frozenset([self.noted(name)]): True for name in self.dot}
        if self.takes("("):
            self.depth += 1
            if self.depth > MOST_DEPTH:
                raise InputError(f"The formula's brackets are more than {MOST_DEPTH} deep")
            terms = self.sum()
            self.depth -= 1
            self.expect(")")
            return terms
        if self.calls("factor", "as.factor", "C"):
            self.factors.add(name := self.name())
            self.expect(")")
            return {frozenset([name]): True}
        return {frozenset([self.name()]): True}

    def offset(self) -> None:
        logged = self.calls("log", "np.log")
        self.offsets.append(Offset(self.name(), logged))
        for _ in range(1 + logged):
            self.expect(")")

    def opens_group(self) -> bool:
        """Whether a bracket opens here, with a bar inside it."""
        depth = 0
        for token in reversed(self.tokens):
            depth += (token == "(") - (token == ")")
            if depth <= 0 or token in ("|", "||"):
                break
        return depth == 1 and token != ""

    def group(self) -> None:
        """In a/b, the groups of b lie within those of a."""
        self.expect("(")
        terms = self.ordered(self.sum())
        correlated = not self.takes("||")
        if correlated:
            self.expect("|")
        if not terms:
            raise InputError("A term for groups needs an intercept or a slope before its bar")
        by = [self.name()]
        while self.tokens[-1] in (":", "/"):
            if self.tokens.pop() == "/":
                self.groups.append(Effects(terms, tuple(by), correlated))
            by.append(self.name())
        self.groups.append(Effects(terms, tuple(by), correlated))
        self.expect(")")

    def ordered(self, terms: Sum) -> tuple[Term, ...]:
        """As in R: the intercept unless it was taken away, then main effects, then interactions."""
        kept = sorted((term for term, kept in ({ONE: True} | terms).items() if kept), key=len)
        names = dict.fromkeys(name for term in kept for name in sorted(term, key=self.order.__getitem__))
        places = {name: place for place, name in enumerate(names)}
        return tuple(tuple(sorted(term, key=places.__getitem__)) for term in kept)

    def name(self) -> str:
        if not re.fullmatch(NAME, self.tokens[-1]) or self.tokens[-2] == "(":
            self.refuse()
        return self.noted(self.tokens.pop().strip("`"))

    def noted(self, name: str) -> str:
        self.order.setdefault(name, len(self.order))
        return name

    def takes(self, token: str) -> bool:
        if found := self.tokens[-1] == token:
            self.tokens.pop()
        return found

    def calls(self, *functions: str) -> bool:
        if found := self.tokens[-1] in functions and self.tokens[-2] == "(":
            del self.tokens[-2:]
        return found

    def expect(self, token: str) -> None:
        if not self.takes(token):
            self.refuse()

    def refuse(self) -> NoReturn:
        token = self.tokens[-1][:40]
        if not token:
            raise InputError("The formula ends too soon: a name or a closing bracket is missing")
        if not re.fullmatch(NAME, token):
            raise InputError(f"“{token}” is beyond the grammar, or out of place. {GRAMMAR}")
        if self.tokens[-2] == "(":
            raise InputError(f"“{token}()” is beyond the grammar, or out of place. {GRAMMAR}")
        raise InputError(f"A sign such as + is missing before “{token}”. A name with spaces goes in `backticks`")


def _crossed(first: Sum, second: Sum) -> Sum:
    _limit(len(first) * len(second))
    return {one | other: True for one in _kept(first) for other in _kept(second)}


def _kept(terms: Sum) -> Iterable[frozenset[str]]:
    return (term for term, kept in terms.items() if kept and term)


def _limit(terms: int) -> None:
    if terms > MOST_TERMS:
        raise InputError(f"The formula has more than {MOST_TERMS:,} terms")
