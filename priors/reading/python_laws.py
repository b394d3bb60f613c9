"""The laws of Python's libraries: plain calls, and those that truncate, fold, move or mix others."""

import ast
import math

import numpy as np

from ..derived.truncated import Truncated
from ..errors import InputError
from ..scalar import Scalar
from .calls import UNBOUNDED, Bounds, Call, bounds_of, confined, laws_of, mixed, moved, single, spend_on
from .constants import Scope
from .findings import AnyLaw
from .forms import forms
from .patterns import recognise, squeezed
from .syntax import called, spelt
from .values import entries_of

#: SciPy's, which take a point and then the parameters. rvs takes only the parameters.
METHODS = {"rvs", "pdf", "logpdf", "pmf", "logpmf", "cdf", "logcdf", "sf", "logsf", "ppf", "isf", "interval"}
#: Methods that leave each element's law as it is.
RESHAPES = {"expand", "expand_by", "to_event"}
#: Keywords that have no bearing on the law.
ASIDES = """name shape size dims initval testval transform default_transform total_size rng observed validate_args
    sample_method is_sparse random_state compute_corr store_in_trace sd_dist support max_n_steps""".split()  # noqa: SIM905
TRUNCATIONS = {"Truncated", "truncate", "TruncatedDistribution", "TwoSidedTruncatedDistribution"}
TRUNCATIONS |= {"LeftTruncatedDistribution", "RightTruncatedDistribution"}
MIXTURES = {"Mixture", "mixture", "MixtureGeneral", "MixtureSameFamily", "NormalMixture"}
MOVES = {"Affine", "TransformedDistribution"}
FLATS = {"Flat": UNBOUNDED, "HalfFlat": (0.0, math.inf)}
CONSTRAINTS = {"real": UNBOUNDED, "positive": (0.0, math.inf), "unit_interval": (0.0, 1.0)}
#: Where a law is tried for symmetry.
TAILS = (0.01, 0.1, 0.3)
ORDERED = "This is the law of each element before they are put in order."


def head(node: ast.expr) -> tuple[str, str]:
    """The law's name and its module, in `pm.Normal.dist(...)` or `stats.norm(0, 1).pdf(x)`."""
    while True:
        match node:
            case ast.Call(ast.Attribute(inner, method)) if method in METHODS | RESHAPES | {"dist"}:
                node = inner
            case ast.Call(function):
                node = function
            case ast.Attribute(ast.Name(module) | ast.Attribute(attr=module), name):
                return name, module
            case ast.Name(name):
                return name, ""
            case _:
                return "", ""


class PythonLaws:
    def __init__(self, library: str, scope: Scope) -> None:
        self.library = library
        self.scope = scope
        #: Nodes that went into another law by name, and so are no priors themselves.
        self.ingredients: set[ast.expr] = set()

    def knows(self, name: str) -> bool:
        return name in forms(self.library) or name in TRUNCATIONS | MIXTURES | MOVES or name in FLATS

    def is_named(self, node: ast.Call) -> bool:
        """Whether it is a variable of PyMC, whose first argument is its name."""
        if self.library != "PyMC" or called(node) == "dist":
            return False
        match node.args:
            case [ast.Constant(first), *_]:
                return isinstance(first, str)
            case [ast.Name(name), *_] if head(node)[1]:  # a bare Normal(mu, 1) is mathematics
                return not isinstance(meaning := self.scope.meaning(name), ast.Constant) or isinstance(
                    meaning.value, str
                )
            case [first, *_]:
                return any(isinstance(each, ast.Constant) and isinstance(each.value, str) for each in ast.walk(first))
        return any(each.arg == "name" for each in node.keywords)

    def of(self, node: ast.expr, notes: list[str]) -> list[AnyLaw]:
        self.scope.spend()
        node = self._followed(node)
        match node:
            case ast.List(entries) | ast.Tuple(entries):
                return [single(self.of(entry, notes)) for entry in entries]
            case ast.Call(ast.Attribute(ast.Call() as inner, method)) if method in METHODS | RESHAPES:
                return self.of(inner, notes)
            case ast.Call() if head(node)[0] not in forms(self.library) or called(node) == "marginal":
                if found := recognise(self.library, squeezed(node)):
                    return [found[0]]
        call = self._call(node)
        if "ordered" in spelt(call.keywords.get("transform", ast.Constant(""))).lower():
            notes.append(ORDERED)
        if call.name in TRUNCATIONS:
            return self._truncated(call, notes)
        if call.name in MIXTURES:
            return [self._mixture(call, notes)]
        if call.name in MOVES:
            return [self._moved(call, notes)]
        if call.name == "Independent":
            return self.of(call.need(0, "base_dist"), notes)
        if call.name == "FoldedDistribution":
            return [self._folded(law) for law in self.of(call.need(0, "base_dist"), notes)]
        size = self.scope.size(call.keywords.get("shape")) if self.library == "PyMC" else None
        return laws_of(self._plain(call), self.library, self.scope, notes, size)

    def flat_bounds(self, node: ast.expr) -> Bounds | None:
        """None unless the node is a flat prior."""
        if called(node) != "ImproperUniform":
            return FLATS.get(called(node))
        match Call.of(node).need(0, "support"):
            case ast.Attribute(attr=name) | ast.Name(name) if name in CONSTRAINTS:
                return CONSTRAINTS[name]
            case ast.Call(args=[first, *rest]) as constraint:
                ends = {"greater_than": (first, None), "less_than": (None, first), "interval": (first, *rest[:1])}
                if len(given := ends.get(called(constraint), ())) == 2:
                    return bounds_of(given[0], given[1], self.scope)
        raise InputError("Its prior is flat, on a set that Priors cannot read")

    def _followed(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Name) and (meaning := self.scope.meaning(node.id)):
            self.ingredients |= {meaning, *(meaning.elts if isinstance(meaning, ast.List) else ())}
            return meaning
        return node

    def _call(self, node: ast.expr) -> Call:
        """With only the law's own arguments."""
        if isinstance(node, ast.Call) and head(node)[0] and called(node):
            has_point = called(node) in METHODS - {"rvs"} and bool(node.args)
            is_named = self.is_named(node) and not any(each.arg == "name" for each in node.keywords)
            return Call.of(node).without("x", "q", first=has_point or is_named)._replace(name=head(node)[0])
        raise InputError(f"{spelt(node)} is not a distribution that Priors can read")

    def _plain(self, call: Call) -> Call:
        if self.library == "priors":
            return call
        keywords = dict(call.without(*ASIDES).keywords)
        if self.library == "PyMC" and "sigma" not in keywords:
            if "sd" in keywords:  # as PyMC3 called it
                keywords["sigma"] = keywords.pop("sd")
            elif "tau" in keywords:
                keywords["sigma"] = ast.BinOp(keywords.pop("tau"), ast.Pow(), ast.Constant(-0.5))
        return call._replace(keywords=keywords)

    def _truncated(self, call: Call, notes: list[str]) -> list[AnyLaw]:
        laws = self.of(call.need(0, "dist", "base_dist", "law", "X"), notes)
        if call.name == "RightTruncatedDistribution":
            bounds = bounds_of(None, call.get(1, "high") or ast.Constant(0), self.scope)
        else:
            lower = call.get(1, "lower", "low", "lb") or (ast.Constant(0) if call.name.startswith("Left") else None)
            bounds = bounds_of(lower, call.get(2, "upper", "high", "ub"), self.scope)
        if self.library == "priors" and isinstance(law := single(laws), Scalar):
            spend_on(laws, self.scope)
            return [Truncated(law, *bounds)]
        return [confined(law, bounds, self.scope) for law in laws]

    def _mixture(self, call: Call, notes: list[str]) -> AnyLaw:
        weights: ast.expr | None
        if call.name == "NormalMixture":
            weights = call.need(0, "w")
            normal = call.without("w", first="w" not in call.keywords)._replace(name="Normal")
            laws = laws_of(self._plain(normal), self.library, self.scope, notes)
        elif self.library in ("SciPy", "priors"):
            laws = self.of(call.need(0, "components", "laws"), notes)
            weights = call.get(1, "weights")
        else:
            laws = self.of(call.need(1, "comp_dists", "component_distributions", "component_distribution"), notes)
            weights = call.need(0, "w", "mixing_distribution")
            if self.library == "NumPyro":
                weights = Call.of(self._followed(weights)).need(0, "probs")
        shares = entries_of(self.scope.value(weights or ast.Constant(1)))
        if len(shares) == 1:
            shares *= len(laws)
        return mixed(laws * len(shares) if len(laws) == 1 else laws, shares, self.scope)

    def _moved(self, call: Call, notes: list[str]) -> AnyLaw:
        law = single(self.of(call.need(0, "base", "base_distribution"), notes))
        if call.name == "Affine":
            shift, scale = call.get(1, "shift") or ast.Constant(0), call.get(2, "scale") or ast.Constant(1)
        elif called(transform := self._followed(call.need(1, "transforms"))) == "AffineTransform":
            shift, scale = Call.of(transform).need(0, "loc"), Call.of(transform).need(1, "scale")
        else:
            raise InputError("Of the transforms, Priors reads only a single AffineTransform")
        return moved(law, self.scope.number(shift), self.scope.number(scale), self.scope)

    def _folded(self, law: AnyLaw) -> AnyLaw:
        """|X| is X given X ≥ 0, if X is symmetric about 0."""
        spend_on([law], self.scope)
        if not isinstance(law, Scalar) or law.discrete or not np.allclose(law.ppf(TAILS), -law.isf(TAILS), 1e-12, 0):
            raise InputError("Priors can fold only a law that is symmetric about 0")
        return confined(law, (0.0, math.inf), self.scope)
