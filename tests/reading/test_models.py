"""Whole models and single lines, against laws worked out from each library's manual.

tests/libraries/test_conventions.py checks the same conventions by running the libraries.
"""

import pickle
from math import inf
from pathlib import Path

import pytest

import priors
from priors import HalfCauchy, HalfNormal, HalfStudentT, Normal, read_priors
from priors.errors import InputError
from priors.reading import AmbiguousLibrary, UnreadWarning, read_model

MODELS = Path(__file__).parent / "models"


def laws(text):
    return eval(text, vars(priors) | {"inf": inf})


#: The library, the laws, and a word from the reason of each line that gives none.
EXPECTED = {
    "radon.stan": (
        "Stan",
        """{"width": Uniform(0, 100), "gamma[1]": Normal(1, 5), "gamma[2]": Normal(-1, 5),
        "sigma": HalfStudentT(2.5, 3), "tau": HalfCauchy(5), "nu": Truncated(Gamma(2, 0.1), 1),
        "rho": TruncatedNormal(0.2, 0.5, -1, 1), "beta": Normal(0, 1.25), "lambda": Laplace(0, 2),
        "robust": Mixture([Normal(0, 1), Cauchy(0, 10)], [0.8, 0.2]), "cut": Truncated(Logistic(0, 1), upper=2),
        "z": Normal(0, 1), "L": LKJ(2, 3), "shares": Dirichlet([2, 2, 2])}""",
        {"free": "flat", "above": "on sigma", "a": "on gamma", "from_data": "on given_scale", "y": "likelihood"},
    ),
    "rats.R": (
        "JAGS",
        """{"b": Normal(0, 10), "alpha.c": Normal(0, 1000), "tau.c": Gamma(0.001, 0.001),
        "sd.alpha": HalfStudentT(2.5, 1), "beta": TruncatedNormal(6, 4, 0), "lambda": LogNormal(1, 0.5),
        "life": Weibull(2, 2), "k": Binomial(10, 0.3)}""",
        {"Y": "on mu", "alpha": "on alpha.c", "anything": "flat"},
    ),
    "cafes.R": (
        "rethinking",
        """{"a": Normal(5, 2), "b": Normal(5, 2), "h": Normal(1, 0.5), "sigma_cafe": HalfCauchy(2),
        "sigma": HalfNormal(1), "s": HalfNormal(3), "k": TruncatedNormal(1, 1, 0), "p": Beta(2, 6),
        "delta": Dirichlet([2, 2, 2]), "Rho": LKJ(4, 2)}""",
        {"wait": "on mu", "a_cafe, b_cafe": "no law for multi_normal", "g": "on a_bar"},
    ),
    "epilepsy.R": (
        "brms",
        """{"b": HalfNormal(2), "b_zAge": TruncatedNormal(1, 3, 0), "Intercept": StudentT(3, 0, 2.5),
        "sd_patient": HalfCauchy(1), "nu": Truncated(Gamma(2, 0.1), 1), "sigma": HalfNormal(4),
        "Intercept_sigma": Normal(0, 1), "zi": Beta(2, 5), "b_a": TruncatedNormal(0, 5, upper=10),
        "b_k": TruncatedNormal(0, 5, upper=10)}""",
        {"b_eta": "no law for horseshoe"},
    ),
    "prior_summary.txt": (
        "brms",
        """{"b": Normal(0, 2), "b_Trt1": Normal(0, 2), "b_zAge": Normal(1, 3), "b_zBase": Normal(0, 2),
        "b_zBase:Trt1": Normal(0, 2), "Intercept": TruncatedNormal(0, 1, -1, 4), "Intercept_sigma": StudentT(3, 0, 2.5),
        "cor": LKJ(2, 2), "cor_patient": LKJ(2, 2), "nu": Truncated(Gamma(2, 0.1), 1), "sd": HalfStudentT(4.4, 3),
        "sd_obs": HalfStudentT(4.4, 3), "sd_obs__Intercept": HalfStudentT(4.4, 3), "sd_patient": HalfCauchy(1),
        "sd_patient__Intercept": HalfCauchy(1), "sd_patient__zBase": HalfCauchy(1)}""",
        {"b_sigma": "flat", "b_sigma_Trt1": "flat"},
    ),
    "pymc.txt": (
        "PyMC",
        r"""{"α": Normal(0, 10), "beta[0]": Normal(0, 2.5), "beta[1]": Normal(1, 2.5), "$\\mu$": Normal(1, 10),
        "old": HalfNormal(2), "rate": Gamma(4, 1), "p": Beta(2, 6), "wait": Exponential(0.25),
        "nu": Truncated(Gamma(2, 0.1), 1), "chol_corr": LKJ(2, 3), "chol_stds": Exponential(2), "z": StudentT(4, 0, 1),
        "w": Dirichlet([1, 1, 1]), "mix": Mixture([Normal(0, 1), Normal(3, 1)], [0.25, 0.75])}""",
        {"a": "on α", "odd": "no law for Gumbel", "y": "likelihood"},
    ),
    "numpyro.txt": (
        "NumPyro",
        """{"mu": Normal(0, 5), "tau": HalfCauchy(5), "b": Normal(0, 0.5), "v": InverseGamma(3, 2),
        "t": TruncatedNormal(1, 2, 0), "k": Weibull(3, 2), "half": HalfStudentT(2, 4), "L": LKJ(2, 3)}""",
        {"given": "on scale", "theta": "on mu", "obs": "likelihood"},
    ),
    "scipy.txt": (
        "SciPy",
        """{"p": Beta(2, 5), "rate": Gamma(3, 2), "width": Uniform(1, 4), "moved": TruncatedNormal(2, 1, 2),
        "half": HalfCauchy(2), "shifted": Affine(Gamma(3, 1), 2), "cut": TruncatedNormal(10, 2, 8, 14),
        "mu": Normal(0, 10), "sigma": Exponential(0.25)}""",
        {"": "no law for ttest_ind"},
    ),
}


@pytest.mark.parametrize("file", EXPECTED)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_whole_model(file, ending):
    library, expected, reasons = EXPECTED[file]
    text = (MODELS / file).read_text("utf-8")
    reading = read_model(text.replace("\n", ending))
    assert reading.library == library
    assert list(reading.items()) == list(laws(expected).items())
    assert [line.name for line in reading.unread] == list(reasons)
    assert all(reasons[line.name] in line.reason for line in reading.unread)
    for each in (*reading.priors, *reading.unread):
        assert each.source.split()[0] in text.splitlines()[each.line - 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("student_t(3, 0, 2.5)", "{'x': StudentT(3, 0, 2.5)}"),
        ("μ ∼ normal(−1, 2)", "{'μ': Normal(-1, 2)}"),
        ("mu ~ Normal(0, 10)", "{'mu': Normal(0, 10)}"),
        ("```stan\ns ~ normal(0, 1) T[0, ];\n```", "{'s': HalfNormal(1)}"),
        ("real<lower=0> s;\ns ~ cauchy(1, 2)", "{'s': Truncated(Cauchy(1, 2), 0)}"),
        ("parameters { real<lower=0> s; } model { s ~ cauchy(0, 5);", "{'s': HalfCauchy(5)}"),
        ('code = """\nparameters { real<lower=0> s; }\nmodel { s ~ normal(0, 5); }"""', "{'s': HalfNormal(5)}"),
        ("for (i in 1:2) b[i] ~ normal(0, 1); for (i in 3:4) b[i] ~ normal(0, 1);", "{'b': Normal(0, 1)}"),
        ("k ~ poisson(3) T[1, 5];", "{'k': Truncated(Poisson(3), 1, 5)}"),
        ("<lower=0> sd_g__x ~ cauchy(0, 1)\nb_x:z ~ normal(0, 2)", "{'sd_g__x': HalfCauchy(1), 'b_x:z': Normal(0, 2)}"),
        (" student_t(3, 0, 2.5)   sigma     0    default", "{'sigma': HalfStudentT(2.5, 3)}"),
        ("> p <- c(prior(normal(0, 1), sd),\n+ prior(normal(0, 2)))", "{'sd': HalfNormal(1), 'b': Normal(0, 2)}"),
        ("x ~ dnorm(0, 1)", "{'x': Normal(0, 1)}"),
        ("tau ~ dgamma(0.001, 0.001)", "{'tau': Gamma(0.001, 0.001)}"),
        ("dnorm(mean = 0, sd = 10)", "{'x': Normal(0, 10)}"),
        ("a ~ dnorm(0, 10)\nb ~ dcauchy(0, 1)", "{'a': Normal(0, 10), 'b': Cauchy(0, 1)}"),
        ("a ~ dnorm(0, 0.01)\nb ~ ddexp(0, 2)", "{'a': Normal(0, 10), 'b': Laplace(0, 0.5)}"),
        ("nimbleCode({ s ~ T(dnorm(0, sd = 3), 0, ) })", "{'s': HalfNormal(3)}"),
        ("mu <- rnorm(1e4, 178, 20)\ncurve(dunif(x, 0, 50))", "{'mu': Normal(178, 20), 'x': Uniform(0, 50)}"),
        (">>> stats.norm.rvs(0, 2, size=10)", "{'x': Normal(0, 2)}"),
        ('"normal(0, 1)"', "{'x': Normal(0, 1)}"),
        ("slope = normal(0, 2.5)", "{'slope': Normal(0, 2.5)}"),
        ("parameters { simplex[2] w; corr_matrix[3] R; } model {}", "{'w': Dirichlet([1, 1]), 'R': LKJ(1, 3)}"),
        ("f <- list(a ~ dnorm(0, 3), b ~ dcauchy(0, 1))", "{'a': Normal(0, 3), 'b': Cauchy(0, 1)}"),
        ("from scipy.stats import (beta as B)\nh = {'a': 2, 'b': 3}\np = B(h['a'], h['b'])", "{'p': Beta(2, 3)}"),
        ('pm.Dirichlet("w", 3 * [2])', "{'w': Dirichlet([2, 2, 2])}"),
        ("stats.expon(0, 2)", "{'x': Exponential(0.5)}"),
        (
            "lprior += student_t_lpdf(s | 3, 0, 2.5) - 1 * student_t_lccdf(0 | 3, 0, 2.5);",
            "{'s': HalfStudentT(2.5, 3)}",
        ),
        ("target += normal_lpdf(s | 0, 1) - normal_lcdf(2 | 0, 1);", "{'s': TruncatedNormal(0, 1, upper=2)}"),
        (
            "lprior += normal_lpdf(s | 0, 1) - 1 * log_diff_exp(normal_lcdf(2 | 0, 1), normal_lcdf(1 | 0, 1));",
            "{'s': TruncatedNormal(0, 1, 1, 2)}",
        ),
        ("s ~ dhalfnorm(0, 2)", "{'s': HalfNormal(2)}"),
        ("gamma(2, 0.1)", "{'x': Gamma(2, 0.1)}"),
        ("gamma(2, loc=1, scale=4)", "{'x': Affine(Gamma(2, 0.25), 1)}"),
        ("stats.beta(2, 5, 10, 90)", "{'x': Affine(Beta(2, 5), 10, 90)}"),
        (
            "dist.TransformedDistribution(dist.Beta(2, 5), AffineTransform(1, scale=-3))",
            "{'x': Affine(Beta(2, 5), 1, -3)}",
        ),
        ('a = pm.Normal("a")\na = pm.Normal("a", 1)', "{'a': Normal(0, 1), 'a (2)': Normal(1, 1)}"),
    ],
)
def test_a_few_lines(text, expected):
    assert read_priors(text) == laws(expected)


ROWS = [("normal(0, 2)", "b", "", ""), ("", "b", "x", ""), ("cauchy(0, 1)", "sd", "", ""), ("", "sd", "x", "g")]
TABLE = [("prior", "class", "coef", "group"), *ROWS]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join("{:>14}{:>7}{:>6}{:>7}".format(*row) for row in TABLE).lstrip(),
        "\n".join("## {:<2}{:>14}{:>7}{:>6}{:>7}".format(i or "", *row) for i, row in enumerate(TABLE)),
        "\n".join(" ".join(filter(None, row)) for row in TABLE),
        "\n".join("\t".join(row) for row in TABLE),
        "\n".join(f"|{'|'.join(row)}|" for row in [TABLE[0], [":--"] * 4, *ROWS]),
    ],
    ids=["indent lost", "knitr", "spacing lost", "tabs", "Markdown"],
)
def test_a_blank_prior_in_a_table_is_inherited(text):
    assert read_priors(text) == {"b": Normal(0, 2), "b_x": Normal(0, 2), "sd": HalfCauchy(1), "sd_g__x": HalfCauchy(1)}


@pytest.mark.parametrize(
    ("text", "libraries"),
    [
        ("dnorm(0, 0.01)", ("JAGS", "rethinking")),
        ("t ~ dgamma(1, 1)\nx ~ dlnorm(0, 4)", ("JAGS", "rethinking")),
        ("uniform(1, 3)", ("Stan", "SciPy")),
    ],
)
def test_it_asks_where_the_libraries_disagree(text, libraries):
    with pytest.raises(AmbiguousLibrary, match=f"Say which library.*{libraries[0]}.*{libraries[1]}") as caught:
        read_priors(text)
    assert caught.value.libraries == libraries


@pytest.mark.parametrize(("library", "sd"), [("JAGS", 10), ("bugs", 10), ("R", 0.01), ("Rethinking", 0.01)])
def test_the_library_settles_it(library, sd):
    assert read_priors("x ~ dnorm(0, 0.01)", library) == {"x": Normal(0, sd)}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("a ~ normal(mu, 1);", "depends on mu"),
        ("a ~ normal(0, -1);", "sigma must be positive"),
        ("a ~ normal(0, 1, 2);", "do not fit normal(mu, sigma)"),
        ("a ~ normal(0, 1;", "never closed"),
        ("a ~ nromal(0, 1);", "no law for nromal"),
        ("a ~ normal(0, 1 / 0);", "no answer"),
        ("a ~ normal(0, 1 / 2);", "sigma must be positive"),
        ("log(a) ~ normal(0, 1);", "about an expression"),
        ("target += -log(a);", "adds -log(a)"),
        ("real s = 1; s = 2; a ~ normal(0, s);", "depends on s"),
        ("a ~ normal(0, 1); a ~ normal(0, 2);", "their product"),
        ("Here is my model", "not written as a prior"),
    ],
)
def test_a_line_that_gives_no_prior_is_named_and_the_rest_are_read(line, reason):
    with pytest.warns(UnreadWarning, match="Line 2"):
        reading = read_priors(f"real<lower=0> t; t ~ student_t(3, 0, 2.5);\n{line}\nb ~ normal(0, 1);")
    assert reading == {"t": HalfStudentT(2.5, 3), "b": Normal(0, 1)}
    assert reason in reading.unread[0].reason
    assert reason in repr(pickle.loads(pickle.dumps(reading)))


@pytest.mark.parametrize(
    "text",
    [
        's = 1\nfor s in (2, 3):\n    pm.Normal("a", 0, s)',
        's = 1\n[pm.Normal("a", 0, s) for s in scales]',
        's = 1\ns *= 2\npm.Normal("a", 0, s)',
        's = [1, 2]\ns[0] = 5\npm.Normal("a", 0, s[0])',
        "s <- 0.5\nalist(a ~ dnorm(0, s), c(r, s) ~ dexp(k))",
        "s <- 1\nfor (s in 2:3) quap(alist(a ~ dnorm(0, s)))",
        "a ~ Normal(s, 1)",
        "model { a ~ dnorm(0, s)\n s <- r\n r <- s }",
    ],
)
def test_a_name_with_two_meanings_is_no_constant(text):
    with pytest.raises(InputError, match=r"found no prior.*\n.*depends on s"):
        read_priors(text)


@pytest.mark.parametrize(
    "text",
    [
        'from pymc import Gumbel\nGumbel("a", 0, 1)',
        "from scipy.stats import gumbel_r\ngumbel_r(a, b)",
        'numpyro.sample("a", my.Law(0, 1))',
        'p <- get_prior(f, d) + prior(horseshoe(1))\np$prior[2] <- "normal(0, 1)"',
    ],
)
def test_no_prior_is_passed_over_in_silence(text):
    assert read_model(text).unread[-1].line == len(text.splitlines())


def test_what_is_assumed_is_said():
    (prior,) = read_priors("prior(lkj(2), class = cor)").priors
    assert (prior.role, prior.note) == ("cor", "The text does not give the size of the matrix, so 2 is assumed.")
    assert read_priors("prior(normal(0, 1), class = sd)") == {"sd": HalfNormal(1)}
    assert "half law" in read_model("s ~ cauchy(0, 1); y ~ normal(0, s);").priors[0].note
    assert "constraint" in read_model("ordered[3] c; c ~ normal(0, 1);").priors[0].note
