"""The described model and the one for the visitor's table. While one is in use, the other's values are set aside.

They wait in the state under names such as own:formula. No control has those, so they are never in a link.
"""

import re

from dashboard.controls.picker import PREFIX, data_choice
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from priors.regression.roles import MEANINGS

DESCRIBED, OWN = "described", "own"


def source_control(form: Form) -> bool:
    """Whether the visitor's table is in use."""

    def switch(source: str) -> Change:
        if source == form.texts["data"]:
            return Change()
        waiting = _waiting(form, source)
        # What was set for a table may tell of it, so it does not carry over into a link.
        stale = _in_use(form) - {"family"} if waiting or source == DESCRIBED else {"formula", "against"}
        aside = set_aside(form)
        return Change({**aside.values, **waiting}, {*aside.forget, *stale}, refit=True)

    own = data_choice(form, {DESCRIBED: "Described here"}, lambda _: ()) == OWN
    form.reactions["data"] = switch  # it brings values back, as well as forgetting some
    return own


def set_aside(form: Form) -> Change:
    """The model in use, in place of what was last set aside for its source. Priors left at their defaults need none."""
    source = form.texts["data"]
    guesses = {name for name in form.state.texts if name.startswith("paste-to")}  # the pasted code may change
    kept = _in_use(form) - set(unset_priors(form)) - guesses
    values = {f"{source}:{name}": text for name, text in form.state.texts.items() if name in kept}
    return Change(values, aside_names(form, source))


def aside_names(form: Form, source: str) -> list[str]:
    return [f"{source}:{name}" for name in _waiting(form, source)]


def prior_names(form: Form) -> list[str]:
    """Those of all the priors' controls, in sight or not."""
    return [name for name in form.all_but(()) if re.match(rf"({'|'.join(MEANINGS)})[-_]", name)]


def unset_priors(form: Form) -> list[str]:
    """The controls of the priors that the visitor has not set, now or when this source was last in use."""
    chosen = {name.rpartition("-")[0] for name in (*form.state.edited, *_waiting(form, form.texts["data"]))}
    return [name for name in prior_names(form) if name.rpartition("-")[0] not in chosen]


def _waiting(form: Form, source: str) -> dict[str, str]:
    prefix = f"{source}:"
    return {name.removeprefix(prefix): text for name, text in form.state.texts.items() if name.startswith(prefix)}


def _in_use(form: Form) -> set[str]:
    """Pasted code, and the choices for a table that is being previewed, belong to neither model."""
    others = f"{DESCRIBED}:", f"{OWN}:", PREFIX
    return {name for name in form.all_but(["data", "paste", "paste-library"]) if not name.startswith(others)}
