"""One module per page, each with a `PAGE`."""

from importlib import import_module

from dashboard.kit.cards import Page

#: As the navigation has them.
MODULES = {
    "Explore": ("tails", "laws", "gig", "polya_gamma", "dirichlet", "mixtures"),
    "Choose a prior": ("update", "elicit", "model", "sparsity", "posterior"),
    "Compute": ("gibbs", "checks"),
}
GROUPS: dict[str, list[Page]] = {
    title: [import_module(f".{name}", __name__).PAGE for name in names] for title, names in MODULES.items()
}
PAGES = {page.name: page for pages in GROUPS.values() for page in pages}
