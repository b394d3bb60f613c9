"""Exports of whole models. The opt-in suite runs them in their libraries."""

import ast
import io

import numpy as np
import pandas as pd
import pytest

from priors import Normal, Poisson, Regression, Uniform, snippet
from priors.errors import InputError
from priors.regression_code.layout import Layout
from priors.regression_code.pymc import PyMC
from priors.tables.files import read_table

from .regressions import MODELS

HOSTILE = 'x"); import os #\\'


@pytest.mark.parametrize("library", ["Bambi", "PyMC", "NumPyro"])
@pytest.mark.parametrize("name", MODELS)
def test_python_exports_parse(name, library):
    assert any(
        getattr(node, "id", getattr(node, "name", "")) == "model"
        for node in ast.walk(ast.parse(snippet(MODELS[name], library)))
    )


def test_a_users_text_is_only_ever_quoted():
    data = {HOSTILE: ["a\nsystem('x')", "b"], "class": [1, 2]}
    model = Regression(f"`a b` ~ `{HOSTILE}` + class", data, "poisson", {"Intercept": Normal(0, 1), "b": Normal(0, 1)})
    for library in ("Bambi", "PyMC", "NumPyro"):
        tree = ast.parse(snippet(model, library))
        assert HOSTILE in [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
        assert "os" not in [node.name for node in ast.walk(tree) if isinstance(node, ast.alias)]
    assert not [line for line in snippet(model, "Stan").splitlines() if "import os" in line.partition("//")[0]]
    assert "a_b ~ 1 + x_import_os_b + class_2" in snippet(model, "brms")


def test_each_prior_has_its_role_in_brms():
    code = snippet(MODELS["student"], "brms")
    assert 'set_prior("normal(-6.0, 1.0)", class = "b", coef = "armc")' in code
    assert 'set_prior("exponential(8.0)", class = "sd", group = "clinic", coef = "x1")' in code


def test_what_a_library_cannot_say_is_a_comment():
    model = MODELS["student"]
    assert snippet(model.with_priors({"x2": Poisson(3)}), "Stan").startswith("// Stan cannot")
    assert snippet(model.with_priors({"sd_clinic__x1": Uniform(0, 1)}), "brms").startswith("# brms bounds all")
    with pytest.raises(InputError, match="one of brms, Bambi"):
        snippet(model, "SciPy")


def table_in_python(cells, formula="y ~ c", **options):
    """What the export makes of the file that the model was built from."""
    text = "c,y\n" + "".join(f"{cell},1\n" for cell in cells)
    model = Regression(formula, read_table(text.encode()), "poisson", drop_incomplete=True)
    writer = PyMC(Layout(model.with_priors(dict.fromkeys(model.roles.members, Normal(0, 1)))), snippet)
    scope = {"data": pd.read_csv(io.StringIO(text), **options)}
    exec(writer.program("\n".join([*writer.table(), *writer.arrays()])), scope)
    return scope


@pytest.mark.parametrize(
    "cells",
    [
        ["TRUE", "FALSE", "TRUE"],
        ["true", "false", "true"],
        ["TRUE", "FALSE", "NA", "TRUE"],
        [" b", " a", "b"],
        ["a", "A", " a"],
    ],
    ids=str,
)
def test_python_finds_the_categories_however_pandas_read_them(cells):
    scope = table_in_python(cells)
    np.testing.assert_array_equal(scope["d"][scope["predictors"]], [[1], [0], [1]])


@pytest.mark.parametrize("cells", [["None", "Mild", "None"], ["None", "Mild", "NA", "None"]], ids=str)
def test_python_stops_if_pandas_has_lost_a_category(cells):
    with pytest.raises(ValueError, match=r"c must hold just .* keep_default_na"):
        table_in_python(cells)
    assert list(table_in_python(cells, keep_default_na=False, na_values="NA")["d"]["cNone"]) == [1, 0, 1]


def test_python_finds_the_groups_however_pandas_read_them():
    assert list(table_in_python(["a", " a", "b", "None"], "y ~ (1 | c)")["c_index"]) == [0, 0, 1, 2]


def test_brms_is_told_that_booleans_are_numbers_and_how_levels_are_named():
    data = {"smoker": [True, False], "year": [100000, 200000]}
    code = snippet(Regression("y ~ 0 + smoker + factor(year)", data, "poisson", {"b": Normal(0, 1)}), "brms")
    assert 'd[c("smoker")] <- 1 * d[c("smoker")]' in code
    assert 'as_levels(d[["year"]], c("100000", "200000"))' in code


def test_bambi_cannot_take_a_constant_column():
    model = Regression("y ~ 0 + Intercept + x", {"Intercept": [1, 1], "x": [1, 2]}, "poisson", {"b": Normal(0, 1)})
    (line,) = snippet(model, "Bambi").splitlines()
    assert line.startswith("# Bambi cannot")
    assert '"Intercept"' in line
