"""The constants, operators and functions that a text may use, under each language's names for them."""

import ast
import decimal
import operator
from collections.abc import Callable
from decimal import Decimal

#: Exponents reach far past a float's, and stop well short of 9**9**9.
ARITHMETIC = decimal.Context(prec=60, Emax=9999, Emin=-9999)
INFINITY = Decimal("inf")
PI = Decimal("3.141592653589793238462643383279502884197169399375105820974944")
NAMED = {"pi": PI, "inf": INFINITY, "Inf": INFINITY, "infty": INFINITY}
NAMED_CALLS = {"pi": PI, "e": ARITHMETIC.exp(1), "positive_infinity": INFINITY, "negative_infinity": -INFINITY}
MODULES = {"np", "numpy", "jnp", "math", "pt", "tt", "torch"}
OPERATORS: dict[type[ast.AST], Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "pow": operator.pow,
    "abs": abs,
    "logit": lambda p: (p / (1 - p)).ln(),
    "inv_logit": lambda x: 1 / (1 + (-x).exp()),
    "sqrt": lambda x: x.sqrt(),
    "exp": lambda x: x.exp(),
    "log": lambda x, base=None: x.ln() if base is None else x.ln() / base.ln(),
    "log2": lambda x: x.ln() / Decimal(2).ln(),
    "log10": lambda x: x.log10(),
    "log1p": lambda x: (1 + x).ln(),
    "log1m": lambda x: (1 - x).ln(),
    "square": lambda x: x * x,
    "inv": lambda x: 1 / x,
    "inv_sqrt": lambda x: 1 / x.sqrt(),
    "inv_square": lambda x: 1 / (x * x),
}
SYNONYMS = {"power": "pow", "fabs": "abs", "qlogis": "logit"} | dict.fromkeys(
    ["ilogit", "invlogit", "expit", "plogis"], "inv_logit"
)
#: These change only the type of their first argument.
CASTS = {"array", "asarray", "as_tensor", "as_tensor_variable", "tensor", "float", "float64", "to_vector"}
FILLS = {"zeros": 0, "zeros_vector": 0, "ones": 1, "ones_vector": 1}
REPEATS = {"rep", "repeat", "rep_vector", "rep_row_vector", "rep_array"}
#: These only hold or show a law, or its draws. Any other function may make another law of it.
HOLDERS = CASTS | {
    *("list", "tuple", "dict", "append", "c", "matrix", "cbind", "data.frame", "tibble", "replicate", "return"),
    *("OrderedDict", "DataFrame", "Series", "stack", "column_stack", "as.numeric", "as.vector", "mutate"),
    *("print", "display", "summary", "quantile", "snippet", "hist", "curve", "lines", "density", "dens", "draw"),
}
#: These compute with a law even under a keyword. Elsewhere one names a variable, as in `mutate(d, z = rnorm(n))`.
TRANSFORMS = {*FUNCTIONS, *SYNONYMS, "clip", "round", "floor", "ceiling", "pmax", "pmin"}


def only_holds(function: str) -> bool:
    """So does any function that plots, such as `kdeplot` and `plot_prior`."""
    return function in HOLDERS or "plot" in function
