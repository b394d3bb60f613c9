"""A law inside some arithmetic is not the prior, and Bambi's priors are PyMC's."""

import pytest

from priors import HalfNormal, Normal
from priors.reading import read_model


@pytest.mark.parametrize(
    "text",
    [
        "half-cauchy(0, 5)",
        "sigma ~ Half-Normal(1)",
        "Inverse-Gamma(2, 3)",
        "2 * cauchy(0, 1)",
        "tau = np.abs(stats.norm(0, 1).rvs(100))",
        "b = 1 + 2 * dist.Normal(0, 1)",
        "b <- 1 + 2 * rnorm(n, 0, 1)",
        "tau <- abs(rnorm(n, 0, 1))",
        "tau <- pmax(0, rnorm(n, 0, 1))",
        "tau = np.clip(stats.norm.rvs(0, 1), 0, 5)",
        "tau <- rnorm(n, 0, 1) |> abs()",
        "tau <- rnorm(n, 0, 1) %>% exp() %>% print()",
        "tau <- rnorm(n, 0, 1) %>% exp",
        pytest.param("tau <- rnorm(n, 0, 1)" + " |> abs()" * 3000, id="long pipe"),
        "tau <- exp(x = rnorm(n, 0, 1))",
        "up <- rnorm(n, 0, 1) > 0",
        "up = stats.norm(0, 1).rvs(9) > 0",
        "tau += stats.norm(0, 1).rvs(9)",
        "tau = np.clip(a=stats.norm(0, 1).rvs(9), a_min=0)",
        "σ ~ truncated(Normal(0, 1), 0, Inf)",
    ],
)
def test_an_operand_is_named_and_not_read(text):
    reading = read_model(text)
    assert not reading
    assert [line.line for line in reading.unread] == [1]


@pytest.mark.parametrize(
    "text",
    [
        'theta = mu + tau * pm.Normal("z", -1, 2)',
        'theta = mu + tau * numpyro.sample("z", dist.Normal(-1, 2))',
        "cost = -stats.norm.logpdf(z, -1, 2) + 3",
        "lp <- lp + dnorm(z, -1, 2, log = TRUE)",
        "z <- rnorm(2 * n, -1, 4 / 2)",
        "z <- matrix(rnorm(2 * n, -1, 2), n)",
        "z <- mutate(d, z = rnorm(n, -1, 2))",
        "d <- tibble(z = rnorm(n, -1, 2)) %>% mutate(y = 2 * z)",
        "z <- rnorm(n, -1, 2) |> matrix(2)",
        "z <- as.numeric(rnorm(n, -1, 2))",
        "laws = OrderedDict([('z', stats.norm(-1, 2))])",
        "plot_prior({'z': stats.norm(-1, 2)})",
        "fit = calibrate(model, z=stats.norm(-1, 2))",
    ],
)
def test_a_variable_with_its_own_name_keeps_its_law(text):
    assert dict(read_model(text)) == {"z": Normal(-1, 2)}


def test_the_end_of_a_dotted_name_is_no_law_of_stans():
    assert not read_model("tau ~ scaled.gamma(1, 2);", "Stan")


def test_bambi():
    reading = read_model("""priors = {
        "x": bmb.Prior("Normal", mu=1, sigma=2),
        "1|g": bmb.Prior("Normal", mu=0, sigma=bmb.Prior("HalfNormal", sigma=3)),
    }""")
    assert dict(reading) == {"x": Normal(1, 2), "1|g_sigma": HalfNormal(3)}
    assert [line.name for line in reading.unread] == ["1|g"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("N(0, 4)", "sd or a variance"),
        ("prior(horseshoe(1))", "sparsity"),
        ("gumbel(0, 1)", "no law for gumbel"),
        ("tau ~ dscaled.gamma(1, 2)", "no law for dscaled.gamma"),
    ],
)
def test_a_well_known_name_gets_its_own_reason(text, reason):
    assert reason in read_model(text).unread[0].reason


def test_a_draw_within_another_is_not_its_law():
    reading = read_model("y <- rnorm(n, mean = rnorm(n, -1, 2), sd = 1)")
    assert dict(reading) == {"mean": Normal(-1, 2)}
    assert [line.name for line in reading.unread] == ["y"]


def test_a_plot_changes_no_law():
    assert list(read_model("sns.kdeplot(stats.norm(-1, 2).rvs(100))").values()) == [Normal(-1, 2)]
