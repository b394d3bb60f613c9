"""One module per page, each with a `PAGE`."""

from importlib import import_module

from dashboard.kit.cards import Page

#: In the order of the tabs.
MODULES = ("tails", "laws", "gig", "polya_gamma", "dirichlet", "mixtures", "posterior", "gibbs", "checks")

PAGES: dict[str, Page] = {page.name: page for page in (import_module(f".{name}", __name__).PAGE for name in MODULES)}
