"""Server CPU for the page `elicit`, and the time to rank every family: python -m tests.benchmarks.elicitation"""

import statistics
import time

from priors.elicitation.fits import elicit
from priors.elicitation.judgements import roulette

from ..pages.driver import Tab

RANKED = {
    "three quartiles": {0.25: 25, 0.5: 30, 0.75: 40},
    "20 chips in one hump": roulette([0, 2, 7, 6, 3, 1, 1, 0, 0, 0], 0, 100),
    "18 chips in three humps": roulette([3, 0, 0, 6, 1, 0, 0, 1, 5, 2], 0, 100),
}


def milliseconds(actions):
    """The median of their CPU times."""
    times = []
    for action in actions:
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def events(tab, name, texts):
    return milliseconds(lambda text=text: tab.send(set={name: str(text)}) for text in texts)


def main():
    for name, judgements in RANKED.items():
        took = milliseconds([lambda judgements=judgements: elicit(judgements, 0, 100)] * 21)
        print(f"Rank every family, {name}: {took:.1f} ms")
    stacks = [f"0,2,{5 + i % 5},{3 + i // 5},3,1,1" for i in range(25)]
    for family in ("best", "Beta", "Gamma", "MirroredLogNormal", "Normal", "SkewNormal"):
        tab = Tab(f"page=elicit&method=roulette&family={family}", ticking=False)
        print(f"Place a chip, {family}: {events(tab, 'chips', stacks):.1f} ms")
    tab = Tab("page=elicit&method=roulette", ticking=False)
    both = milliseconds(lambda text=text: tab.set(chips=text).send(tick=True) for text in stacks)
    print(f"Place a chip, then rank and draw every family: {both:.1f} ms")
    print(f"Slide a quartile: {events(Tab('page=elicit', ticking=False), 'q75', range(33, 58)):.1f} ms")
    for count in (5, 30):
        tables = [
            "name,25%,50%,75%\n" + "".join(f"S{i},{20 + i},{27 + i + shift},{40 + i}\n" for i in range(count))
            for shift in range(3)
        ]
        tab = Tab("page=elicit", ticking=False)
        print(f"Paste {count} experts: {events(tab, 'answers', tables):.0f} ms")
        print(f"Change a weight among {count}: {events(tab, tab.row('experts', 'S0')[0].name, range(2, 9)):.1f} ms")


if __name__ == "__main__":
    main()
