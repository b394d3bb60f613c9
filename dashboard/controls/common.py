"""Groups of controls that several pages share."""

import numpy as np

from dashboard.kit.axes import Axis, Span
from dashboard.kit.cards import Code
from dashboard.kit.fields import LARGEST, SMALLEST, FieldError, between
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from dashboard.kit.stops import linear_stops, log_stops
from dashboard.kit.words import law_name, law_title, subscript
from priors import Dirichlet
from priors.distribution import Distribution
from priors.errors import InputError
from priors.parameters import EXTENDED_REAL, Parameter
from priors.scalar import Scalar
from priors.snippets import LIBRARIES, brms, snippet

MOST_DRAWS, MOST_SEED = 100_000, 10**9
NO_ROLE = "none"
ROLE_LABELS = {kind: role.label for kind, role in brms.ROLES.items()}


def alpha_controls(form: Form, k: int) -> Dirichlet:
    return Dirichlet(vector_controls(form, Dirichlet.alpha, k))


def vector_controls(form: Form, parameter: Parameter, k: int) -> list[float]:
    """A slider for each of k entries, such as alpha1 to alpha3."""
    name, symbol = parameter.name, parameter.symbol
    return [form.parameter(parameter, min(i + 1, 4), f"{name}{i}", symbol + subscript(i)) for i in range(1, k + 1)]


def epsilon_control(form: Form) -> float:
    return form.number("epsilon", "ε", 0.01, log_stops(0.001, 1), between(0.001, 100))


def draw_controls(form: Form, default: int, most: int = MOST_DRAWS) -> tuple[int, int]:
    """How many draws, and their seed. The seed stays while sliders move, so the picture does not flicker."""
    n = form.whole("draws", "Draws", default, log_stops(10, min(most, 20_000), (1, 1.5, 2, 3, 5, 7)), 10, most)
    return n, seed_control(form)


def seed_control(form: Form, label: str = "Draw again") -> int:
    seed = form.whole("seed", "Seed", 1, (), 0, MOST_SEED)
    form.button("redraw", label, Change({"seed": (seed + 1) % MOST_SEED}))
    return seed


def range_controls(form: Form, x: Axis, low: float, high: float, what: str = "") -> Span:
    """Two sliders that run along an axis, and that a drag on its chart also sets."""
    inner = log_stops(max(x.low, SMALLEST), min(x.high, LARGEST)) if x.log else linear_stops(x.low, x.high)
    low = form.number("from", f"{what} from".strip().capitalize(), low, (-np.inf, *inner), EXTENDED_REAL)
    high = form.number("to", f"{what} to".strip().capitalize(), high, (*inner, np.inf), EXTENDED_REAL)
    if low > high:
        raise FieldError("to", "The interval must not end before it starts")
    return low, high


def code_card(form: Form, law: Distribution | Scalar, name: str, role: str = "", title: str = "") -> dict[str, Code]:
    """Goes below the plots, with a link to it among the controls. If the page knows no `role`, the visitor gives it."""
    form.section("Take it away", aside=True)
    role = role or form.choice("role", "brms class", {NO_ROLE: "(choose)"} | ROLE_LABELS)
    title = title or law_title(law)
    form.jump("code", f"Code for this {title} ↓")
    snippets = form.cached(("code", law, name, role), lambda: _snippets(law, name, role))
    return {"code": Code(f"This {title} in your model", snippets)}


def _snippets(law: Distribution | Scalar, name: str, role: str) -> dict[str, str]:
    try:
        snippets = {key: snippet(law, key, name) for key in LIBRARIES}
    except InputError:
        return dict.fromkeys(LIBRARIES, f"Priors writes no code for {law_name(law)}.")
    if role != NO_ROLE:
        try:
            snippets["brms"] = snippet(law, "brms", name, role)
        except InputError as error:  # the law may yet be slid into range, so the choice stays
            snippets["brms"] = f"# Choose another role: {str(error).removeprefix('snippet: ')}."
    return snippets
