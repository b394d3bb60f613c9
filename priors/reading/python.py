"""Where a Python script names its priors, for PyMC, NumPyro, SciPy or Priors itself."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError
from ..laws.uniform import Uniform
from .calls import Call, confined
from .findings import FLAT, LIKELIHOOD, OPERAND, AnyLaw, Entry, Findings
from .functions import TRANSFORMS, only_holds
from .patterns import recognise, squeezed
from .python_laws import METHODS, PythonLaws, head
from .python_source import Source
from .syntax import called, spelt
from .tokens import names_in

#: PyMC's classes that take a name and are no distribution.
NOT_RANDOM = {"Deterministic", "Data", "MutableData", "ConstantData", "Model", "Minibatch"}


class Site(NamedTuple):
    """Where a statement names a law."""

    name: str
    node: ast.expr
    is_observed: bool = False
    #: Whether the node is a log density that is added to the model.
    is_factor: bool = False
    #: Whether the law has no name of its own, and something is done to its value, as in `2 * cauchy(0, 1)`.
    is_operand: bool = False


def read(findings: Findings, library: str) -> None:
    Script(findings, library).read()


class Script:
    def __init__(self, findings: Findings, library: str) -> None:
        self.findings = findings
        self.library = library
        self.source = Source(findings, library)
        self.scope = self.source.scope
        self.laws = PythonLaws(library, self.scope)
        #: The names in the terms that are added to the log density.
        self.weighted: set[str] = set()

    def read(self) -> None:
        parsed = []
        for tokens, statement in self.source.statements:
            with self.findings.attempt(self.findings.entry(tokens)):
                parsed += [(tokens, site) for site in self._sites(statement, "")]
        factors = {}
        for tokens, site in parsed:
            if site.is_factor:
                self.weighted |= names_in(tokens)
                with self.findings.attempt(self.findings.entry(tokens, site.name)) as entry:
                    name, laws = self._factor(site.node, entry)
                    factors[name] = (entry, laws)
        found = []
        for tokens, site in parsed:
            if not site.is_factor:
                with self.findings.attempt(self.findings.entry(tokens, site.name)) as entry:
                    found.append((entry, site.node, self._read_site(site, entry, factors)))
        for entry, node, laws in found:
            if node not in self.laws.ingredients:
                self.findings.add(entry, laws, first_index=0)
        for entry, _ in factors.values():
            self.findings.refuse(entry, "It multiplies a prior by another density")

    def _sites(self, node: ast.AST, name: str) -> Iterator[Site]:
        """`name` is that of the variable, key or keyword which the node is given to."""
        if isinstance(node, ast.expr) and (sites := self._sites_at(node, name)) is not None:
            yield from sites
            return
        named: list[tuple[ast.AST, str]]
        match node:
            case ast.Assign([ast.Tuple(keys)], ast.Tuple(values)) | ast.Dict(keys, values):
                named = [(value, _label(key)) for key, value in zip(keys, values, strict=False)]
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                named = [(value, _label(target.slice if isinstance(target, ast.Subscript) else target))]
            case ast.Tuple([ast.Constant(str(label)), value]):
                named = [(value, label)]
            case ast.Call(function, arguments, keywords) if called(node) in TRANSFORMS:
                named = [(child, "") for child in (function, *arguments, *(each.value for each in keywords))]
            case ast.keyword(key, value):
                named = [(value, key or "")]
            case _:
                named = [
                    (child, "") for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr | ast.keyword)
                ]
        computes = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare | ast.AugAssign) or (
            isinstance(node, ast.Call) and not only_holds(called(node))
        )
        for child, child_name in named:
            for site in self._sites(child, child_name):
                is_value = not site.name and called(site.node) not in METHODS - {"rvs"}
                yield site._replace(name=name, is_operand=True) if computes and (is_value or site.is_operand) else site

    def _sites_at(self, node: ast.expr, name: str) -> list[Site] | None:
        """None if the node is no law, though it may hold some."""
        if not isinstance(node, ast.Call):
            return None
        keywords = {each.arg: each.value for each in node.keywords}
        first = node.args[0] if node.args else keywords.get("name")
        is_observed = any(spelt(keywords[key]) != "None" for key in keywords.keys() & {"observed", "obs"})
        function, module = head(node)
        if called(node) in ("Potential", "factor") and len(node.args) > 1:
            return [Site(_label(first), node.args[1], is_factor=True)]
        if self.library == "NumPyro" and called(node) == "sample" and (law := Call.of(node).get(1, "fn")):
            return [Site(self._name(first, name), law, is_observed or len(node.args) > 2)]
        if self.library == "PyMC" and called(node) == "Prior" and isinstance(first, ast.Constant):
            return self._bambi_sites(str(first.value), node.keywords, name)
        if not (self.laws.knows(function) and module not in ("random", "rng")) and not self._is_unknown_law(node):
            return [Site(name, node)] if recognise(self.library, squeezed(node)) else None
        if self.library == "PyMC" and self.laws.is_named(node):
            name = self._name(first, name)
            if function == "LKJCholeskyCov" and (spread := Call.of(node).get(3, "sd_dist")):
                return [Site(f"{name}_corr", node), Site(f"{name}_stds", spread)]
            if name.removesuffix("_cholesky") in self.scope:
                name = name.removesuffix("_cholesky")
        elif called(node) in METHODS and called(node) != "rvs" and isinstance(first, ast.Name):
            name = first.id if "pdf" in called(node) or "pmf" in called(node) else name
        return [Site(name, node, is_observed)]

    def _bambi_sites(self, family: str, keywords: list[ast.keyword], name: str) -> list[Site]:
        """`Prior("Normal", ...)` is PyMC's law of that name. An argument may have a prior of its own."""
        law = ast.Call(ast.Attribute(ast.Name(family), "dist"), [], [each for each in keywords if each.arg != "name"])
        return [Site(name, law), *(site for each in keywords for site in self._sites(each.value, f"{name}_{each.arg}"))]

    def _is_unknown_law(self, node: ast.Call) -> bool:
        function, module = head(node)
        if not self.source.is_of_library(function, module) or function in NOT_RANDOM:
            return False
        if self.library == "PyMC":
            return function[:1].isupper() and (called(node) == "dist" or self.laws.is_named(node))
        return self.library == "SciPy" or function[:1].isupper()

    def _name(self, node: ast.expr | None, otherwise: str) -> str:
        return str(node.value) if isinstance(node, ast.Constant) else otherwise or _label(node)

    def _factor(self, node: ast.expr, entry: Entry) -> tuple[str, list[AnyLaw]]:
        """The variable whose log density this is, and its laws."""
        match node:
            case ast.Call(ast.Attribute(law, "log_prob"), [ast.Name(name)]):
                return name, self.laws.of(law, entry.notes)
            case ast.Call(ast.Attribute(attr="logp"), [law, ast.Name(name)]):
                return name, self.laws.of(law, entry.notes)
        if found := recognise(self.library, squeezed(node)):
            return found[1], [found[0]]
        raise InputError("It adds a term to the log density, which may change the priors")

    def _read_site(self, site: Site, entry: Entry, factors: dict[str, tuple[Entry, list[AnyLaw]]]) -> list[AnyLaw]:
        if site.is_observed:
            raise InputError(LIKELIHOOD)
        if site.is_operand:
            raise InputError(OPERAND)
        bounds = self.laws.flat_bounds(site.node)
        if bounds is None:
            if site.name in self.weighted:
                entry.notes.append("Another term of the log density also depends on it.")
            return self.laws.of(site.node, entry.notes)
        if site.name in factors:
            return [confined(law, bounds, self.scope) for law in factors.pop(site.name)[1]]
        if site.name in self.weighted:
            raise InputError("Its prior is a term of the log density that Priors cannot read")
        if not bounds[1] - bounds[0] < float("inf"):
            raise InputError(FLAT)
        return [Uniform(*bounds)]


def _label(node: ast.expr | None) -> str:
    if node is None:
        return ""
    return str(node.value) if isinstance(node, ast.Constant) else spelt(node)
