"""Code that `snippet` writes where one call will not do. It is known by its wording, whatever the numbers."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from string import Template

from ..distribution import Distribution
from ..errors import InputError
from ..spelling import Kernel, Program
from .forms import families
from .syntax import called
from .tokens import R, compact, tokenize

NUMBER = r"-?(?:[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?|Inf)"
VALUE = rf"{NUMBER}|c\({NUMBER}(?:,{NUMBER})*\)"


def recognise(library: str, text: str) -> tuple[Distribution, str] | None:
    """The law, and the variable if the code names it. The text has no spaces, as `compact` and `squeezed` give it."""
    for family, pattern in _patterns(library):
        if match := pattern.fullmatch(text):
            given = match.groupdict()
            return family(*(_numbers(given[each.name]) for each in family.parameters)), given.get("name", "")
    return None


def squeezed(node: ast.expr) -> str:
    return "".join(ast.unparse(node).split())


def _numbers(text: str) -> float | list[float]:
    return [float(entry) for entry in text[2:-1].split(",")] if text.startswith("c") else float(text)


@cache
def _patterns(library: str) -> list[tuple[type[Distribution], re.Pattern[str]]]:
    found = []
    for family in families():
        for template in map(Template, _templates(family, library)):
            holes = dict.fromkeys(template.get_identifiers(), VALUE) | {"name": r"\w+"}
            code = template.substitute({hole: f"__{hole}__" for hole in holes})
            pattern = re.escape(compact(tokenize(code, R)) if library == "R" else squeezed(_last_value(code)))
            for hole, filling in holes.items():
                pattern = pattern.replace(f"__{hole}__", f"(?P<{hole}>{filling})", 1)
                pattern = pattern.replace(f"__{hole}__", f"(?P={hole})")
            if (compiled := re.compile(pattern)).groupindex.keys() >= {each.name for each in family.parameters}:
                found.append((family, compiled))
    return found


def _templates(family: type[Distribution], library: str) -> Iterator[str]:
    spellings = family.example().spellings
    declared: dict[str, list[object]] = {
        "priors": [spellings.priors],
        "SciPy": [spellings.scipy],
        "PyMC": [spellings.pymc],
        "NumPyro": [spellings.numpyro, *spellings.aliases],
    }
    if library == "R" and spellings.r:
        yield spellings.r.draws
    for spelling in declared.get(library, []):
        match spelling:
            case Program(text) | Kernel(text):
                yield text
            case str(text) if "\n" in text or "dist." in text:
                yield text.splitlines()[-1].strip() if library == "PyMC" else f"dist.{text}"


def _last_value(code: str) -> ast.expr:
    """What a program ends by working out. Of a PyMC Potential, that is the log density."""
    last = ast.parse(code).body[-1]
    while isinstance(last, ast.With):
        last = last.body[-1]
    if not isinstance(last, ast.Assign | ast.Expr):
        raise InputError("A law's Program has to end by giving the law")
    value = last.value
    return value.args[1] if isinstance(value, ast.Call) and called(value) == "Potential" else value
