"""Stan: a whole program, or any few lines of one."""

import ast
import re
from collections import defaultdict
from contextlib import suppress

from ..errors import InputError
from ..laws.uniform import Uniform
from .calls import UNBOUNDED, Bounds, Call, bounds_of, confined, scales_of, single
from .findings import FLAT, LIKELIHOOD, AnyLaw, Entry, Findings
from .forms import forms
from .stan_declarations import TYPES, Declaration, declarations
from .stan_densities import StanScope, densities, kept_between, stan_laws
from .statements import Statement, statements
from .syntax import NOT_UNDERSTOOD, expression, identifier, named_variable, spelt
from .tokens import STAN, Tokens, compact, is_call, names_in, partition, tokenize

ASSIGNMENTS = ("=", "<-", "+=", "-=", "*=", "/=")
#: Statements that have no bearing on a prior.
ASIDES = {"print", "reject", "fatal_error", "return", "break", "continue"}
RESHAPES = {"to_vector", "to_row_vector", "to_array_1d"}
#: The laws that are flat on these types, at a parameter of 1.
FLAT_JOINT = {"simplex": "dirichlet", "corr_matrix": "lkj_corr"}
DENSITY = re.compile(r".+_lu?p[dm]f")


def read(findings: Findings) -> None:
    Program(findings).read()


class Program:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.scope = StanScope()
        self.declared: dict[str, Declaration] = {}
        #: For each variable that is worked out, the names that go into it.
        self.inputs: defaultdict[str, set[str]] = defaultdict(set)
        #: The variables that some line gives a density, whether or not it could be read.
        self.covered: set[str] = set()
        #: The lines that are sure to apply to each variable or element.
        self.lines: defaultdict[str, list[Entry]] = defaultdict(list)
        self.scales: set[str] = set()
        self.found: list[tuple[Entry, str, list[AnyLaw]]] = []

    def read(self) -> None:
        tokens = tokenize(self.findings.text, STAN)
        every = [each for each in statements(tokens) if each.heads[:1] != ("functions",)]
        for statement in [each for each in every if not self._defines(each)]:
            if statement.heads[:1] not in [("generatedquantities",), ("transformeddata",)]:
                with self.findings.attempt(self.findings.entry(statement.tokens)) as entry:
                    self._read_statement(statement, entry)
        for entry, variable, laws in self.found:
            if other := next((each for each in self.lines[variable] if each is not entry), None):
                self.findings.refuse(entry, f"Line {other.line} also gives it a density, so its prior is their product")
                continue
            if entry.name in self.scales and laws[0].support[0] < 0:
                entry.notes.append("Another line takes it as a scale. With <lower=0> it would be a half law.")
            self.findings.add(entry, laws)
        self._read_declarations(whole=any(token.text == "model" for token in tokens) or bool(self.covered))

    def _defines(self, statement: Statement) -> bool:
        """Notes a declaration or an assignment, and says whether that is all there is to it."""
        tokens = statement.tokens
        if declared := declarations(statement):
            for each in declared:
                self.declared.setdefault(each.name, each)
                if each.type == "int":
                    self.scope.integers.add(identifier(each.name))
                if each.block.endswith("data"):
                    self.scope.data.add(identifier(each.name))
                if each.value or each.block in ("data", "parameters"):
                    self._assign([each.token], each.value, each.value)
            return not partition(tokens, "~")[1]
        target, sign, value = partition(tokens, *ASSIGNMENTS, "~")
        if sign not in ASSIGNMENTS or not target or target[0].kind != "name" or target[0].text in ("target", "lprior"):
            return False
        self._assign(target, value if sign in ("=", "<-") else None, value)
        return not (_is_law(value) and not statement.heads) and not any(
            DENSITY.fullmatch(name) for name in names_in(value)
        )

    def _assign(self, target: Tokens, constant: Tokens | None, value: Tokens) -> None:
        self.scope.assign_tokens(target, constant)
        self.inputs[target[0].text] |= names_in(value)

    def _read_statement(self, statement: Statement, entry: Entry) -> None:
        tokens = statement.tokens
        left, sign, right = partition(tokens, "~", *ASSIGNMENTS)
        if tokens[0].text in TYPES | {"<"}:  # a declaration and a prior in one
            left, sign, right = partition(partition(tokens, ">")[2] or tokens[1:], "~")
        if left and (sign == "~" or (_is_law(right) and not statement.heads)):
            self.covered |= names_in(left)
            self._read_sampling(left, right, statement, entry)
        elif sign == "+=" and compact(left) in ("target", "lprior"):  # brms gathers its priors in lprior
            self._read_increment(right, statement, entry)
        elif is_call(tokens) and DENSITY.fullmatch(tokens[0].text):
            self._read_increment(tokens, statement, entry)
        elif _is_law(tokens) or (is_call(tokens) and not statement.heads and tokens[0].text not in ASIDES):
            self.findings.add(entry, stan_laws(Call.of(expression(tokens)), self.scope, entry.notes))
        elif tokens[0].text not in ASIDES:
            self.covered |= names_in(tokens)
            raise InputError(
                "It keeps a density in a variable, which Priors does not follow" if sign else NOT_UNDERSTOOD
            )

    def _read_sampling(self, left: Tokens, right: Tokens, statement: Statement, entry: Entry) -> None:
        entry.name = compact(left)
        is_interaction = partition(left, ":")[1]  # as brms prints one
        variable = self._variable(ast.Name(entry.name) if is_interaction else expression(left), statement, entry)
        if compact(right) == "(flat)":
            raise InputError(FLAT)
        bounds = UNBOUNDED
        if len(right) > 2 and right[-2].text == "T":
            ends = Call.of(expression([right[-2], right[-1]._replace(text="(")]))
            bounds = bounds_of(ends.get(0), ends.get(1), self.scope)
            right = right[:-2]
        call = Call.of(expression(right))
        self.scales |= scales_of(call, "Stan")
        laws = stan_laws(call, self.scope, entry.notes, self._size(entry))
        self._keep(entry, variable, laws, bounds)

    def _read_increment(self, tokens: Tokens, statement: Statement, entry: Entry) -> None:
        if compact(tokens) == "lprior":
            return
        try:
            total = expression(tokens)
            terms = densities(total, self.scope)
        except InputError:
            self.covered |= names_in(tokens)
            raise
        for term in terms:
            self.covered |= {spelt(node) for node in ast.walk(term.variable) if isinstance(node, ast.Name)}
            with self.findings.attempt(Entry(entry.line, entry.source)) as part:
                variable = self._variable(term.variable, statement, part)
                # A line that is pasted without its declaration still tells of the bounds there.
                bounds = (
                    UNBOUNDED if terms[1:] or self._declaration(part) else bounds_of(*kept_between(total), self.scope)
                )
                self._keep(part, variable, term.laws(self.scope, part.notes, self._size(part)), bounds)

    def _variable(self, node: ast.expr, statement: Statement, entry: Entry) -> str:
        """Names the entry. Gives that name too, if the line is sure to apply to all that it stands for."""
        while isinstance(node, ast.Call) and Call.of(node).name in RESHAPES:
            node = Call.of(node).need(0)
        entry.name = named_variable(node)
        if identifier(entry.name.partition("[")[0]) in self.scope.data:
            raise InputError(LIKELIHOOD)
        if "if" in statement.heads:
            entry.notes.append("It applies only under a condition.")
            return ""
        if spelt(node).replace(" ", "") != entry.name:  # two loops may cover different elements
            return ""
        self.lines[entry.name].append(entry)
        return entry.name

    def _declaration(self, entry: Entry) -> Declaration | None:
        return self.declared.get(entry.name.partition("[")[0])

    def _size(self, entry: Entry) -> int | None:
        declaration = self._declaration(entry)
        return declaration.size(self.scope) if declaration else None

    def _keep(self, entry: Entry, variable: str, laws: list[AnyLaw], bounds: Bounds) -> None:
        if declaration := self._declaration(entry):
            lower, upper = declaration.bounds(self.scope)
            bounds = max(lower, bounds[0]), min(upper, bounds[1])
            entry.notes += declaration.notes()
        self.found.append((entry, variable, [confined(law, bounds, self.scope) for law in laws]))

    def _read_declarations(self, whole: bool) -> None:
        """Parameters that no line gives a density and, in a program with no parameters, draws."""
        parameters = [each for each in self.declared.values() if each.block == "parameters"]
        for each in self.declared.values():
            if not parameters and is_call(each.value) and each.value[0].text.endswith("_rng"):
                with self.findings.attempt(self.findings.entry(each.statement, each.name)) as entry:
                    call = Call.of(expression(each.value))
                    call = call._replace(name=call.name.removesuffix("_rng"))
                    self.findings.add(entry, stan_laws(call, self.scope, entry.notes))
        waiting = list(self.covered)
        while waiting:
            fresh = self.inputs.pop(waiting.pop(), set()) - self.covered
            self.covered |= fresh
            waiting += fresh
        for each in parameters:
            if each.name not in self.covered:
                with self.findings.attempt(self.findings.entry(each.statement, each.name)) as entry:
                    self.findings.add(entry, [self._implied(each, entry, whole)])

    def _implied(self, declaration: Declaration, entry: Entry, whole: bool) -> AnyLaw:
        if not whole:
            raise InputError("It is declared, and the text gives it no distribution")
        entry.notes.append("No line gives it a density, so it is flat on the values that it can take.")
        if name := FLAT_JOINT.get(declaration.type):
            return single(stan_laws(Call(name, [ast.Constant(1)], {}), self.scope, entry.notes, self._size(entry)))
        with suppress(InputError):
            return Uniform(*declaration.bounds(self.scope))
        raise InputError(FLAT)


def _is_law(tokens: Tokens) -> bool:
    return is_call(tokens) and tokens[0].text in forms("Stan")
