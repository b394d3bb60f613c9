"""Any text gives a reading or an InputError, and none is run. FUZZ=50000 makes the search longer."""

import os
import random
import re
from contextlib import suppress

import pytest

from priors import Normal, snippet, snippets
from priors.errors import InputError
from priors.reading import LIBRARIES, MOST_CHARACTERS, read_model

from ..engine.cases import DISTINCT
from ..engine.composites import COMPOSITES
from .test_models import MODELS

WORD = re.compile(r"\w+|\s+|.", re.DOTALL)
ODD = [*"()[]{}<>,;:~|'\"#\\=^*-.$\0\t\n", "9**9**9", "1e999", "-1", "0", "1e-320", "None", "inf", "[]", "²", "\ud800"]
#: A Normal in each library, with a hole for its scale.
NORMALS = {
    "Stan": "a ~ normal(0, {});",
    "brms": "prior(normal(0, {}), coef = a)",
    "PyMC": 'pm.Normal("a", 0, {})',
    "NumPyro": 'numpyro.sample("a", dist.Normal(0, {}))',
    "SciPy": "a = stats.norm(0, {})",
    "JAGS": "a ~ dnorm(0, {})",
    "rethinking": "a ~ dnorm(0, {})",
}


def test_mangled_models():
    rng = random.Random(14)
    models = [path.read_text("utf-8") for path in sorted(MODELS.iterdir())]
    exported = [snippet(law, key) for law in DISTINCT + COMPOSITES for key in snippets.LIBRARIES]
    found = 0
    for _ in range(rounds := int(os.environ.get("FUZZ", "400"))):
        words = WORD.findall(rng.choice(rng.choice([models, exported])))
        for _ in range(rng.randint(1, 8)):
            i = rng.randrange(len(words) + 1)
            words[i : i + rng.choice([0, 1, 1, 2, 5])] = rng.choice([[], [rng.choice(ODD)], [rng.choice(words or ODD)]])
        with suppress(InputError):
            found += bool(read_model("".join(words), rng.choice([None, rng.choice(LIBRARIES)])))
    assert found > rounds / 5


@pytest.mark.parametrize("library", NORMALS)
@pytest.mark.parametrize(
    ("scale", "reason"),
    [
        ("9**9**9", "too large"),
        ("exp(exp(exp(9)))", "too large"),
        ("+".join("1" * 1500), "too long a chain|not written as a prior"),
        ("-" * 3000 + "1", "too long a chain|not written as a prior"),
        ("+".join("1" * 5000), "longer than 4,000"),
        ("9" * 5000, "not written as a prior"),
    ],
    ids=lambda text: text[:12],
)
def test_huge_arithmetic_costs_only_its_line(library, scale, reason):
    line = NORMALS[library]
    reading = read_model(f"{line.format(scale)}\n{line.format(1).replace('a ~', 'b ~')}", library)
    assert list(reading.values()) == [Normal(0, 1)]
    assert re.search(reason, reading.unread[0].reason)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" " * (MOST_CHARACTERS + 1), "the limit is 100,000"),
        ("a ~ normal(0, " + "(" * 5000, "nested more than 40 deep"),
        ("".join(f"a{i} ~ normal(0, 1);" for i in range(501)), "more than 500 priors"),
        ("v = rep_vector(2.0, 1000);" + "a ~ normal(0, v + v + v + v);" * 9, "more than 20,000 steps"),
        ("a ~ b\n" * 1001, "more than 1,000 lines that give no prior"),
        (b"a ~ normal(0, 1);", "must be a string"),
    ],
    ids=lambda text: text[:12],
)
def test_past_a_limit_the_text_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_model(text)


@pytest.mark.parametrize("library", NORMALS)
def test_nothing_is_run(library, tmp_path):
    for call in ['open("{}", "w")', '__import__("pathlib").Path("{}").touch()']:
        code = call.format(tmp_path / "made")
        assert not read_model(f"{code}\n{NORMALS[library].format(code)}", library)
    assert not any(tmp_path.iterdir())
