"""The `laws` page by view, and `max_entropy` by family: `python -m tests.benchmarks.looking`."""

import itertools
from functools import partial

import priors
from tests.pages.driver import Tab

from .timing import best_seconds, print_head, print_row

#: A link, and the slider that is moved.
VIEWS = {
    "As it opens": ("", "sigma"),
    "With draws, CDF and moments": ("detail=yes", "sigma"),
    "Normal, as a probability": ("law=Normal&view=logodds-probability", "sigma"),
    "Truncated Student t": ("law=StudentT&truncate=yes", "sigma"),
    "Poisson": ("law=Poisson", "rate"),
    "LKJ": ("law=LKJ", "eta"),
}


def main():
    print_head("`laws`", "One event, ms")
    for label, (query, slider) in VIEWS.items():
        tab, steps = Tab(f"page=laws&{query}"), itertools.count()

        def slide(tab=tab, slider=slider, steps=steps):
            tab.visit.handle({"set": {slider: str(1 + next(steps) / 1e4)}})
            tab.wire.encode(tab.visit)

        print_row(label, f"{best_seconds(slide)[0] * 1e3:.1f}")

    print_head("`max_entropy`", "90% in an interval, ms")
    for name, family in priors.FAMILIES.items():
        if issubclass(family, priors.Law):
            fixed = {p.name: p.example for p in family.parameters if p.domain.whole}
            low, high = family.example().interval(0.95)
            print_row(name, f"{best_seconds(partial(family.max_entropy, low, high, **fixed), budget=0)[0] * 1e3:.1f}")


if __name__ == "__main__":
    main()
