"""The statements of a Python script, with its imports and its constants."""

import ast
import keyword
import re
from collections.abc import Iterator

from .constants import Scope
from .findings import Findings
from .syntax import python_statements
from .tokens import PYTHON, Token, Tokens, names_in, partition, split, tokenize

COMPOUND = {"with", "if", "elif", "else", "for", "while", "try", "except", "finally", "def", "class", "async"}
KINDS_OF_LAW = {"rv_continuous", "truncate", "mixture"}
MODULES = {"PyMC": "pm|pymc|pymc3|pmx", "NumPyro": "dist|distributions", "SciPy": "stats", "priors": "priors"}


class Source:
    def __init__(self, findings: Findings, library: str) -> None:
        self.library = library
        self.scope = Scope(first_index=0)
        renamed = re.findall(rf"\b(?:{MODULES[library]}) +as +(\w+)", findings.text)
        self.modules = {*MODULES[library].split("|"), *renamed}
        #: The library's own name for each thing that is imported from it.
        self.imported: dict[str, str] = {}
        self.statements: list[tuple[Tokens, ast.stmt]] = []
        for tokens in self._lines(findings.text):
            with findings.attempt(findings.entry(tokens)):
                for statement in python_statements(tokens):
                    self._note_assignment(statement)
                    self.statements.append((tokens, statement))

    def is_of_library(self, name: str, module: str) -> bool:
        return module in self.modules if module else name in self.imported.values()

    def _lines(self, text: str) -> Iterator[Tokens]:
        """Simple statements, whatever their indentation. What defines a kind of law for SciPy is passed over."""
        skipped_below = None
        for line in _logical_lines(tokenize(text, PYTHON)):
            first = line[0]
            column = first.start - text.rfind("\n", 0, first.start)
            if skipped_below is not None and column > skipped_below:
                continue
            if self.library == "SciPy" and first.text in ("class", "def") and names_in(line[:3]) & KINDS_OF_LAW:
                skipped_below = column
                continue
            skipped_below = None
            if first.text in COMPOUND:
                opening, _, line = partition(line, ":")
                for name in _bound_names(opening):
                    self.scope.assign(name, None)
            if len(line) > 2 and line[1].text == "~":
                line = [line[0], line[1]._replace(text="="), *line[2:]]
            if line and line[0].text == "from":
                self._note_import(line)
            elif line and line[0].text not in ("import", "@", "%", "!"):
                yield line

    def _note_import(self, line: Tokens) -> None:
        source, _, listed = partition(line, "import")
        if listed and source[-1].text in self.modules:
            parts = split(listed[0].inside or listed)
            self.imported |= {part[-1].text: part[0].text for part in parts if part}

    def _note_assignment(self, statement: ast.stmt) -> None:
        pairs: list[tuple[ast.expr, ast.expr]]
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                pairs = list(zip(targets, values, strict=True))
            case ast.Assign(targets, value):
                pairs = [(target, value) for target in targets]
            case ast.AnnAssign(target, _, ast.expr() as value):
                pairs = [(target, value)]
            case ast.AugAssign(target, _, value):
                pairs = [(ast.Tuple([target]), value)]
            case _:
                pairs = []
        for node in ast.walk(statement):
            if isinstance(node, ast.comprehension):
                pairs.append((ast.Tuple([node.target]), node.iter))
            elif isinstance(node, ast.arg):
                self.scope.assign(node.arg, None)
            elif isinstance(node, ast.Name):
                node.id = self.imported.get(node.id, node.id)
        for left, right in pairs:
            for node in ast.walk(left):
                if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                    self.scope.assign(node.id, right if node is left else None)
                elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.value, ast.Name):
                    self.scope.assign(node.value.id, None)


def _logical_lines(tokens: Tokens) -> Iterator[Tokens]:
    line: list[Token] = []
    for token in tokens:
        if line and (token.line > line[-1].last_line or token.text == ";"):
            yield line
            line = []
        if token.text != ";":
            line.append(token)
    if line:
        yield line


def _bound_names(opening: Tokens) -> set[str]:
    """The arguments of a `def`, and the variables of a `for`."""
    if opening[0].text == "for":
        return names_in(partition(opening, "in")[0]) - set(keyword.kwlist)
    if opening[0].text == "def" and len(opening) > 2:
        return {part[0].text for part in split(opening[2].inside) if part}
    return set()
