"""Whatever `snippet` writes reads back as the same law."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from priors import FAMILIES, LAWS, LKJ, Gamma, Mixture, Truncated, read_priors, snippet
from priors.errors import InputError
from priors.reading import read_model
from priors.snippets import LIBRARIES, brms

from ..engine.cases import AT_ENDS, DISTINCT, typical_values
from ..engine.composites import COMPOSITES
from ..engine.test_nested_code import NESTED

rng = np.random.default_rng(14)
#: With all seventeen digits, which arithmetic in floats would not bring back.
RANDOM = [family(**typical_values(family, rng)) for family in LAWS.values()]
EXAMPLES = [family.example() for family in FAMILIES.values()]


def codes(law, roles):
    for library, role in [*((library, None) for library in LIBRARIES), *(("brms", role) for role in roles)]:
        try:
            code = snippet(law, library, "theta", role)
        except InputError:  # the law does not suit the role
            continue
        if "\n" in code:
            yield library, code


def assert_same(found, law):
    """Stan and brms cannot tell a Truncated Normal with no bounds from a Normal, for one."""
    if type(found) is type(law) and hasattr(law, "parameters"):
        assert found == law
    else:
        assert tuple(found.support) == tuple(law.support)
        x = law.ppf([0.01, 0.4, 0.99])
        assert_allclose(found.logpdf(x), law.logpdf(x), rtol=1e-12)


@pytest.mark.parametrize("law", [*DISTINCT, *RANDOM, *EXAMPLES, *COMPOSITES, LKJ(1.7, 4).marginal(0)], ids=repr)
def test_in_every_library_and_role_without_being_told_which(law):
    written = list(codes(law, [*brms.ROLES, "b_age"]))
    assert len(written) > 1
    for _, code in written:
        reading = read_priors(code)
        assert list(reading) == ["theta"]
        assert_same(reading["theta"], law)


@pytest.mark.parametrize("law", NESTED.values(), ids=list(NESTED))
def test_shifted_and_pooled_laws_as_elicited(law):
    written = list(codes(law, ["b"]))
    assert len(written) > 4
    for _, code in written:
        assert_same(read_priors(code)["theta"], law)
        assert all(len(line) <= 120 for line in code.splitlines() if line.startswith(("#", "//")))


def test_at_the_ends_of_the_sliders():
    for law in AT_ENDS:
        for library, code in codes(law, []):
            assert_same(read_priors(code, library)["theta"], law)


@pytest.mark.parametrize("library", ["Stan", "brms", "NumPyro"])
def test_a_caption_is_not_believed_once_the_code_below_it_is_edited(library):
    law = Mixture([Truncated(Gamma(2, 3), 1, 4), Truncated(Gamma(5, 3), 1, 4)], [0.3, 0.7])
    caption, code = re.split(r"\n(?!#  |//  )", snippet(law, library), maxsplit=1)
    assert read_priors(f"{caption}\n{code}") == {"tau": law}
    reading = read_model(f"{caption}\n{code.replace('5.0', '6.0')}")
    assert not reading
    assert reading.unread
