"""The columns that are guessed must be right, or else left for the visitor to choose."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from .driver import Tab

Y, SE = np.array([0.5, 0.1, 0.9]), np.array([0.2, 0.3, 0.25])
OTHER, LOW, HIGH = np.array([50, 20, 70]), Y - 1.959964 * SE, Y + 1.959964 * SE


def load(page, columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return Tab(f"page={page}").upload("\n".join("\t".join(map(str, row)) for row in rows)).press("use")


def used(tab):
    assert not tab.errors
    return tab.state.data.table


@pytest.mark.parametrize(
    "columns",
    [
        {"mean_age": OTHER, "effect_no": OTHER, "yi": Y, "vi": SE**2},
        {"Mean 1": OTHER, "SD 1": OTHER, "Effect Estimate": Y, "SE": SE},
        {"Effect size": Y, "Std. Error": SE, "t": Y / SE},
        {"TE": Y, "seTE": SE, "lower": LOW, "upper": HIGH},
        {"_meta_es": Y, "_meta_se": SE, "_meta_weight": OTHER},
        {"Year": OTHER, "Change in score (points)": Y, "Standard error (points)": SE},
        *({"Hedges' g": Y, name: SE**2} for name in ("vg", "VarG", "SamplingVariance", "SE^2", "SE²", "sigma2")),
        {"estimate": Y, "conf.low": LOW, "conf.high": HIGH},
        {"Estimate": Y, "2.5%": LOW, "97.5 %": HIGH},
        {"SMD": Y, "95% CI lower": LOW, "95% CI upper": HIGH},
        {"y": Y, "lower (90%)": Y - 1.644854 * SE, "upper (90%)": Y + 1.644854 * SE},
        {"estimate": Y, "5%": Y - 1.644854 * SE, "95%": Y + 1.644854 * SE},
        {"y": np.exp(Y), "lower": np.exp(LOW), "upper": np.exp(HIGH)},
        {"Valeur": np.exp(Y), "Borne inf": np.exp(LOW), "Borne sup": np.exp(HIGH)},
        {"or": np.exp(Y), "or.lb": np.exp(LOW), "or.ub": np.exp(HIGH), "yi": Y, "vi": SE**2},
        {"OR": np.exp(Y), "SE(logOR)": SE},
        {"logRR": Y, "selogRR": SE, "RR": np.exp(Y)},
        {"Hazard ratio": np.exp(Y), "LL": np.exp(LOW), "UL": np.exp(HIGH), "SE": SE * np.exp(Y)},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_a_meta_analysis_as_programs_export_it(columns):
    groups = used(load("posterior", {"Study": "ABC"} | columns)).groups
    assert_allclose([groups.y, groups.se], [Y, SE], rtol=1e-6)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        *(
            ({"effect": Y, name: SE}, "Choose the column for the standard errors")
            for name in ("SD", "Std. Dev.", "n", "Weights", "1/SE", "inv_var", "z", "pvalue", "Margin of error")
        ),
        ({"Mean 1": Y, "Mean 2": Y, "SE": SE}, "Choose the column for the estimates"),
        ({"OR": np.exp(Y), "SE": SE}, "whether its standard error is that of its log"),
        (
            {"Coef": ["0.5**", 0.1, "0.9***"], "SE": SE, "t": Y / SE},
            "Row 2 (“A”), column “Coef”: “0.5**” is not a number",
        ),
        ({"Estimate": Y, "SE": ["NA", "NA", 0.2], "Total": OTHER}, "Row 2 (“A”): it is incomplete, with no “SE”"),
        ({"y": Y, "lower": HIGH, "upper": LOW}, "lower limits are above the upper"),
    ],
    ids=lambda value: ",".join(value) if isinstance(value, dict) else "",
)
def test_what_might_be_something_else_is_never_guessed(columns, message):
    assert message in load("posterior", {"Study": "ABC"} | columns).errors["use"]


DOSE, OUTCOME = [1.5, 2.5, 4.0], [1, 0, 1]


@pytest.mark.parametrize(
    ("columns", "predictors"),
    [
        *(({name: [1, 2, 3], "x": DOSE, "y": OUTCOME}, ["x"]) for name in ("", "Unnamed: 0", "PassengerId", "subject")),
        ({"outcome": ["Yes", "no", "YES"], "x": DOSE}, ["x"]),
        ({"x": DOSE, "y": ["TRUE", "FALSE", "TRUE"]}, ["x"]),
        ({"Age (y)": OTHER, "platelet_count": DOSE, "death": OUTCOME}, ["Age (y)", "platelet_count"]),
        ({"body_mass_index": DOSE, "n": OTHER, "y": OUTCOME}, ["body_mass_index", "n"]),
        ({"sex": "MFF", "site": "abc", "y": OUTCOME}, ["sex = m"]),
    ],
    ids=lambda value: ",".join(value),
)
def test_a_binary_regression_as_programs_export_it(columns, predictors):
    data = used(load("gibbs", columns))
    assert (data.names[1:], data.y.tolist(), data.trials, data.models[0]) == (predictors, OUTCOME, 1, "logistic")


@pytest.mark.parametrize("counts", [{"n": [9, 9, 9], "y": [0, 3, 8]}, {"successes": [0, 3, 8], "failures": [9, 6, 1]}])
def test_binomial_counts(counts):
    data = used(load("gibbs", {"dose": DOSE} | counts))
    assert (data.names[1:], data.models[0]) == (["dose"], "logistic")
    assert_array_equal([data.y, data.trials], [[0, 3, 8], [9, 9, 9]])


def test_what_a_regression_leaves_out_or_cannot_guess_is_named():
    tab = load("gibbs", {"mpg": DOSE, "weight": OTHER, "make": "abc"})
    assert "Choose the column for the response" in tab.errors["use"]
    assert "Not used: “make”." in tab.card("table").notes[-1]
    assert "Row 3: it is incomplete, with no “x”" in load("gibbs", {"x": ["a", "NA", "b"], "y": OUTCOME}).errors["use"]
