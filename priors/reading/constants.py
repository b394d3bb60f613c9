"""Arithmetic on a text's fixed numbers. It is in decimals, so that 1 / (1 / 2.3) is 2.3 again."""

import ast
import decimal
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import TypeAlias

from ..errors import InputError
from .functions import ARITHMETIC, CASTS, FILLS, FUNCTIONS, MODULES, NAMED, NAMED_CALLS, OPERATORS, REPEATS, SYNONYMS
from .limits import MOST_ENTRIES, MOST_STEPS, PastLimit
from .syntax import called, expression, identifier, spelt
from .tokens import Tokens

Value: TypeAlias = Decimal | tuple[Decimal, ...]


class NotFixed(InputError):
    def __init__(self, node: ast.AST) -> None:
        super().__init__(f"It depends on {spelt(node)}, which the text does not fix as a number")


class Scope:
    """The names of one text. A name is a constant only if the text never gives it two meanings, in any order."""

    def __init__(self, first_index: int = 1) -> None:
        self.first_index = first_index
        self._meanings: dict[str, ast.expr | None] = {}
        self._values: dict[str, Value | None] = {}
        self._steps = 0

    def assign(self, name: str, node: ast.expr | None) -> None:
        """None makes it a variable."""
        earlier = self._meanings.get(name, node)
        self._meanings[name] = node if earlier is node or _alike(earlier, node) else None

    def assign_tokens(self, target: Tokens, value: Tokens | None) -> None:
        """For `a` or `a[1]`, in Stan, JAGS or R."""
        name = identifier(target[0].text)
        try:
            node = expression(value) if value else None
            self.assign(spelt(expression(target)) if len(target) > 1 else name, node)
        except (InputError, RecursionError):
            self.assign(name, None)
        if len(target) > 1:
            self.assign(name, None)

    def meaning(self, name: str) -> ast.expr | None:
        return self._meanings.get(name)

    def __contains__(self, name: str) -> bool:
        return name in self._meanings

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise PastLimit(f"read_priors: the text needs more than {MOST_STEPS:,} steps of arithmetic")

    def value(self, node: ast.expr) -> Value:
        with decimal.localcontext(ARITHMETIC):
            return self._value(node, {})

    def formula(self, node: ast.expr, known: Mapping[str, Value]) -> Value:
        """Of one of our own formulas. It keeps fewer digits than its inputs, so that their rounding cancels."""
        with decimal.localcontext(ARITHMETIC, prec=45):
            return self._value(node, known)

    def number(self, node: ast.expr) -> float:
        entries = set(entries_of(self.value(node)))
        if len(entries) != 1:
            raise InputError(f"It needs a single number in place of {spelt(node)}")
        return float(entries.pop())

    def size(self, node: ast.expr | None) -> int | None:
        """A length, if the text fixes it."""
        try:
            length = self.number(node) if node else 0.0
        except PastLimit:
            raise
        except InputError:
            return None
        return int(length) if 1 <= length <= MOST_ENTRIES else None

    def _value(self, node: ast.expr, known: Mapping[str, Value]) -> Value:
        match node:
            case ast.Constant(int() | float() as number):
                return Decimal(repr(number + 0))
            case ast.Name(name) if name in known:
                return known[name]
            case ast.Name(name) if self.meaning(name):
                return self._named(name, node)
            case ast.Name(name) if name in NAMED and name not in self:
                return NAMED[name]
            case ast.Attribute(ast.Name(module), name) if module in MODULES and name in NAMED | NAMED_CALLS:
                return (NAMED | NAMED_CALLS)[name]
            case ast.BinOp(ast.List() as entries, ast.Mult(), times) | ast.BinOp(
                times, ast.Mult(), ast.List() as entries
            ) if self.first_index == 0:  # Python's [1] * 3
                return self._repeated(self._value(entries, known), times)
            case ast.BinOp(ast.List(first), ast.Add(), ast.List(second)) if self.first_index == 0:
                return self._joined(first + second, known)
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return self._apply(OPERATORS[type(sign)], [left, right], known)
            case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
                return self._apply(OPERATORS[type(sign)], [operand], known)
            case ast.List(entries) | ast.Tuple(entries) if entries:
                return self._joined(entries, known)
            case ast.Subscript():
                return self._element(node)
            case ast.Call():
                return self._call(node, known)
        raise NotFixed(node)

    def _named(self, name: str, node: ast.expr) -> Value:
        """Worked out once. Meanwhile it counts as a variable, which ends any circle of definitions."""
        if name not in self._values and (meaning := self.meaning(name)):
            self._values[name] = None
            with suppress(NotFixed):
                self._values[name] = self._value(meaning, {})
        if (value := self._values.get(name)) is None:
            raise NotFixed(node)
        return value

    def _call(self, node: ast.Call, known: Mapping[str, Value]) -> Value:
        name = SYNONYMS.get(called(node), called(node))
        match node.args:
            case [] if name in NAMED_CALLS:
                return NAMED_CALLS[name]
            case [ast.Constant("inf" | "-inf" as word)] if name == "float":
                return Decimal(word)
            case [first, *_] if name in CASTS:
                return self._value(first, known)
            case [length, *_] if name in FILLS:
                return self._repeated(Decimal(FILLS[name]), length)
            case [entry, length] if name in REPEATS and (name != "repeat" or isinstance(entry, ast.Constant)):
                return self._repeated(self._value(entry, known), length)
            case [length, entry] if name == "full":
                return self._repeated(self._value(entry, known), length)
            case [_, *_] if name == "c":
                return self._joined(node.args, known)
            case [_, *_] if name in FUNCTIONS and not node.keywords:
                return self._apply(FUNCTIONS[name], node.args, known)
        raise NotFixed(node)

    def _element(self, node: ast.Subscript) -> Value:
        if isinstance(node.slice, ast.Constant) and self.meaning(spelt(node)):
            return self._named(spelt(node), node)
        if isinstance(table := self.meaning(spelt(node.value)), ast.Dict):
            self.spend(len(table.keys))
            entries = {spelt(key): entry for key, entry in zip(table.keys, table.values, strict=True) if key}
            if isinstance(node.slice, ast.Constant) and spelt(node.slice) in entries:
                return self._value(entries[spelt(node.slice)], {})
        vector = entries_of(self._value(node.value, {}))
        self.spend(len(vector) // 20)
        if isinstance(node.slice, ast.Slice) and (node.slice.lower or node.slice.upper):
            raise NotFixed(node)
        if spelt(node.slice) in ("None", ":"):
            return vector
        if len(set(vector)) == 1:
            return vector[0]
        position = self.number(node.slice) - self.first_index
        if position not in range(len(vector)):
            raise InputError(f"{spelt(node)} is outside its vector")
        return vector[int(position)]

    def _repeated(self, value: Value, length: ast.expr) -> Value:
        """One number stands for any number of its copies, where the text does not say how many."""
        entries = entries_of(value)
        times = self.size(length)
        if times is None or times * len(entries) > MOST_ENTRIES:
            if len(entries) > 1:
                raise NotFixed(length)
            return entries[0]
        return entries * times

    def _joined(self, nodes: list[ast.expr], known: Mapping[str, Value]) -> Value:
        if any(isinstance(node, ast.List) for node in nodes):
            raise InputError("It has a matrix, and Priors reads numbers and vectors")
        entries: list[Decimal] = []
        for node in nodes:
            entries += entries_of(self._value(node, known))
            if len(entries) > MOST_ENTRIES:
                raise InputError(f"It has a vector of more than {MOST_ENTRIES:,} numbers")
        self.spend(len(entries))
        return tuple(entries)

    def _apply(self, function: Callable[..., Decimal], nodes: list[ast.expr], known: Mapping[str, Value]) -> Value:
        values = [self._value(node, known) for node in nodes]
        rows = broadcast(values)
        self.spend(len(rows))
        try:
            results = tuple(function(*row) for row in rows)
        except decimal.Overflow:
            raise InputError("Its arithmetic gives a number that is too large") from None
        except (ArithmeticError, TypeError):
            raise InputError("Its arithmetic has no answer, as when dividing by zero") from None
        return results if any(isinstance(value, tuple) for value in values) else results[0]


def entries_of(value: Value) -> tuple[Decimal, ...]:
    return value if isinstance(value, tuple) else (value,)


def broadcast(values: list[Value]) -> list[tuple[Decimal, ...]]:
    """A row for each element."""
    columns = [entries_of(value) for value in values]
    length = max(map(len, columns))
    if any(len(column) not in (1, length) for column in columns):
        raise InputError("Its vectors differ in length")
    return list(zip(*(column * (length // len(column)) for column in columns), strict=True))


def _alike(first: ast.expr | None, second: ast.expr | None) -> bool:
    try:
        return first is not None and second is not None and ast.dump(first) == ast.dump(second)
    except RecursionError:
        return False
