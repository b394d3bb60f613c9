"""Arithmetic on a text's fixed numbers. It is in decimals, so that 1 / (1 / 2.3) is 2.3 again."""

import ast
import decimal
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal

from ..errors import InputError
from .assignments import Assignments
from .functions import ARITHMETIC, CASTS, FILLS, FUNCTIONS, MODULES, NAMED, NAMED_CALLS, OPERATORS, REPEATS, SYNONYMS
from .limits import MOST_ENTRIES, MOST_STEPS, PastLimit
from .syntax import called, spelt
from .values import Value, broadcast, entries_of


class NotFixed(InputError):
    def __init__(self, node: ast.AST) -> None:
        super().__init__(f"It depends on {spelt(node)}, which the text does not fix as a number")


class Scope(Assignments):
    """The names of one text, and the values of those that are constants."""

    def __init__(self, first_index: int = 1) -> None:
        super().__init__()
        self.first_index = first_index
        self._values: dict[str, Value | None] = {}
        self._steps = 0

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
