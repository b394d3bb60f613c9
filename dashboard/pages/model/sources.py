"""The described model and the one for the visitor's table. While one is in use, the other's values are on the shelf."""

import re

from dashboard.controls.picker import PREFIX, data_choice
from dashboard.kit.form import Form
from dashboard.kit.shelf import shelf_names, shelve, shelved
from dashboard.kit.state import Change
from priors.regression.roles import MEANINGS

DESCRIBED, OWN = "described", "own"


def source_control(form: Form) -> bool:
    """Whether the visitor's table is in use."""

    def switch(source: str) -> Change:
        if source == form.texts["data"]:
            return Change()
        waiting = shelved(source, form.state.texts)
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
    values = shelve(source, {name: text for name, text in form.state.texts.items() if name in kept})
    return Change(values, shelf_names(source, form.state.texts))


def prior_names(form: Form) -> list[str]:
    """Those of all the priors' controls, in sight or not."""
    return [name for name in form.all_but(()) if re.match(rf"({'|'.join(MEANINGS)})[-_]", name)]


def unset_priors(form: Form) -> list[str]:
    """The controls of the priors that the visitor has not set, now or when this source was last in use."""
    chosen = {name.rpartition("-")[0] for name in (*form.state.edited, *shelved(form.texts["data"], form.state.texts))}
    return [name for name in prior_names(form) if name.rpartition("-")[0] not in chosen]


def _in_use(form: Form) -> set[str]:
    """Pasted code, and the choices for a table that is being previewed, belong to neither model."""
    waiting = shelf_names(DESCRIBED, form.state.texts) | shelf_names(OWN, form.state.texts)
    return {name for name in form.all_but(["data", "paste", "paste-library", *waiting]) if not name.startswith(PREFIX)}
