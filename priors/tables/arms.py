"""Which columns belong to the two arms of a trial, and which arm is the control.

A heading is split into the word for its role and the rest, which names the arm: “n.e” and “Experimental N” alike.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from .headings import DEVIATION, ERROR, PROPORTION
from .sheet import Sheet

Arm = tuple[str, ...]
VARIANCE = "var|variance"

#: Each is matched against whole words. The first role that is found counts, so “n events” are events.
CLEAR_WORDS = {
    "failures": "non ?events?|no ?events?|failures?|fail|neg|negatives?|non ?responders|non ?cases",
    "events": "events?|ev|evt|x|cases|pos|positives?|success(es)?|ereignisse",
    "sd": f"{ERROR}|{VARIANCE}|{DEVIATION}",
    "mean": "means?|avg|average|mittelwert|mw",
    "n": "n|totals?|tot|sample size|size|participants|patients|randomi[sz]ed|gesamt",
}
#: Words that are taken for a role only if no other is there, since “e” is also an arm, and deaths one of many outcomes.
WEAK_WORDS = {"events": "r|e|d|deaths?|dead|died|resp|responders", "sd": "s", "mean": "m|y"}
#: A role and an arm in one word, as in “Ne” and “xci”, or “tpos”.
GLUED = re.compile(r"\b(n|x|e|r|m|s|sd|se|d|y|mean|events?|total)([tec])i?\b")
ARM_FIRST = re.compile(r"\b([tc])(pos|neg)\b")
LETTERS = {"e": "events", "r": "events", "d": "events", "m": "mean", "y": "mean", "s": "sd"}
CELLS = {"a": "events 1", "b": "failures 1", "c": "events 2", "d": "failures 2"}
CONTROL = {
    *("2", "0", "c", "ctrl", "ctl", "ctr", "con", "cont", "control", "controls", "kontrolle", "comparator", "comp"),
    *("p", "plac", "placebo", "pbo", "unexposed", "unvaccinated", "untreated", "no", "non", "usual", "sham", "cg"),
    *("amb", "ambient", "standard", "reference", "ref", "healthy", "hc", "nonsmokers", "nonexposed", "waitlist"),
    *("without", "not", "none", "tau", "soc", "vehicle", "saline", "conventional", "comparison", "wait", "waiting"),
    *("kontrollen", "kontrollgruppe", "vergleichsgruppe", "kg", "plazebo", "ohne", "témoin", "témoins", "contrôle"),
    *("contrôles", "sans", "controle", "controles", "controlegroep", "controllo", "controlli", "testigo", "kontroll"),
    *("kontrol", "kontrola", "контроль", "плацебо", "对照", "对照组", "對照組", "対照群", "대조군"),
}
TREATED = {
    "1",
    "t",
    "e",
    "exp",
    "experimental",
    "trt",
    "treat",
    "treated",
    "treatment",
    "intervention",
    "int",
    "active",
}
#: In a longer name these say nothing of the arm: “vitamin C”, “SGLT 2”, “non-invasive”, “hypertonic saline”.
ONLY_ALONE = {"0", "1", "2", "c", "e", "p", "t", "con", "kg", "non", "tau", "saline"}
SPELT_OUT = {
    **{digit: f"group {digit}" for digit in "012"},
    **dict.fromkeys(("c", "ctrl", "cont"), "control"),
    **dict.fromkeys(("e", "exp"), "experimental"),
    **dict.fromkeys(("t", "trt", "treat"), "treated"),
    "plac": "placebo",
}


class Parse(NamedTuple):
    role: str
    arm: Arm
    weak: bool = False


def arm_columns(sheet: Sheet, usable: Collection[int], chosen: Mapping[str, int]) -> dict[str, int]:
    """Columns by role, from "events1" to "sd2", where exactly two arms have them. Those `chosen` settle the arms."""
    words = _words(sheet)
    parses = {i: parse for i in usable if (parse := _parse(words[i]))}
    arms: dict[Arm, dict[str, list[int]]] = {}
    for i, (role, arm, weak) in parses.items():
        if not (weak and role == "events" and _has_rival(i, arm, words, usable, parses)):
            arms.setdefault(arm, {}).setdefault(role, []).append(i)
    pair = _chosen_arms(chosen, words, arms)
    if not pair and _may_be_outcomes(sheet, arms, pair := _two_arms(arms)):
        return {}
    # Papers head each arm's size with a bare “n”, so that only its place says whose it is.
    sizes = [arms[arm]["n"] for arm in (("1",), ("2",)) if arms.get(arm, {}).keys() == {"n"}]
    if len(sizes) == len(pair) == 2 and not any("n" in arms[arm] for arm in pair):
        for arm, size in zip(sorted(pair, key=lambda arm: min(arms[arm].values())), sizes, strict=True):
            arms[arm]["n"] = size
    found: dict[str, int] = {}
    for number, arm in enumerate(pair, start=1):
        if deviations := [i for i in arms[arm].get("sd", ()) if spread_named(sheet, i) == "sd"]:
            arms[arm]["sd"] = deviations  # before a standard error beside it
        found |= {f"{role}{number}": columns[0] for role, columns in arms[arm].items() if len(columns) == 1}
    return {role: i for role, i in found.items() if f"{role[:-1]}1" in found and f"{role[:-1]}2" in found}


def arm_names(sheet: Sheet, first: int, second: int) -> tuple[str, str]:
    """From the headings of the same quantity in each arm: the words in which they differ."""
    words = _words(sheet)
    one, two = words[first].split(), words[second].split()
    names = [" ".join(word for word in own if word not in other) for own, other in ((one, two), (two, one))]
    if not all(names) or not sheet.has_header:
        return "group 1", "group 2"
    return SPELT_OUT.get(names[0], names[0]), SPELT_OUT.get(names[1], names[1])


def spread_named(sheet: Sheet, column: int) -> str:
    """What the column for an arm's SD holds: "sd", or else "se" or "variance" if its heading says so."""
    words = _words(sheet)[column]
    return (
        "se" if re.search(rf"\b({ERROR})\b", words) else "variance" if re.search(rf"\b({VARIANCE})\b", words) else "sd"
    )


def role_named(heading: str) -> str | None:
    """What a plain heading would hold in an arm: "events" for “deaths” and “dead” alike."""
    parse = _parse(heading)
    return parse.role if parse else None


def _words(sheet: Sheet) -> list[str]:
    """Each heading with its abbreviations apart: “n1i” gives “n 1”, and metafor's “ai” gives “events 1”."""
    plain = sheet.plain_headings
    lettered = {"a", "b", "c", "d"} <= set(plain)
    controls = {role for text in plain for role, arm in GLUED.findall(text) if arm == "c"}

    def unglued(match: re.Match[str]) -> str:
        """“Se” is an SD only beside “Sc”."""
        return f"{LETTERS.get(match[1], match[1])} {match[2]}" if match[1] in controls else match[0]

    def spelt_out(heading: str, text: str) -> str:
        capital = re.sub(r"(?<![a-zA-Z])n(?![a-zA-Z])", "N", heading)
        if capital != heading and capital in sheet.headings:  # papers write n for events, beside N for the total
            text = re.sub(r"\bn(?![a-z])", "events", text)
        if re.fullmatch("[abcd]i", text) or (lettered and text in CELLS):
            text = CELLS[text[0]]
        text = re.sub(r"(?<=[a-z])(\d)i?\b", r" \1", re.sub(r"\b([nx]) ([tc])i\b", r"\1 \2", text))
        return GLUED.sub(unglued, ARM_FIRST.sub(r"\1 \2", text))

    texts = [spelt_out(heading, text) for heading, text in zip(sheet.headings, plain, strict=True)]
    # Where two are the same, a bracket may name the arm, as in “Events (control)”. Failing that, their order does.
    brackets = [" ".join(re.findall(r"\(([^()]*)\)", heading.casefold())) for heading in sheet.headings]
    bracketed = [
        f"{text} {bracket}".strip() if texts.count(text) > 1 else text
        for text, bracket in zip(texts, brackets, strict=True)
    ]
    return [
        f"{text} {bracketed[: i + 1].count(text)}" if bracketed.count(text) > 1 else text
        for i, text in enumerate(bracketed)
    ]


def _parse(words: str) -> Parse | None:
    for weak, vocabulary in enumerate((CLEAR_WORDS, WEAK_WORDS)):
        for role, pattern in vocabulary.items():
            rest, found = re.subn(rf"\b({pattern})\b", " ", words, count=1)
            if found:
                arm = tuple(word for word in rest.split() if word not in ("n", "of", "in", "number", "group", "arm"))
                return Parse(role, arm, bool(weak))
    return None


def _has_rival(column: int, arm: Arm, words: list[str], usable: Collection[int], parses: Mapping[int, Parse]) -> bool:
    """Whether another column of this arm, under a word that we do not know, could as well be the events."""
    return any(i != column and i not in parses and set(arm) < set(words[i].split()) for i in usable)


def _chosen_arms(chosen: Mapping[str, int], words: list[str], arms: Collection[Arm]) -> list[Arm]:
    for role in ("events", "mean", "n"):
        if f"{role}1" in chosen and f"{role}2" in chosen:
            own = [set(words[chosen[f"{role}{number}"]].split()) for number in (1, 2)]
            within = [[arm for arm in arms if arm and set(arm) <= each] for each in own]
            if all(within):
                return [max(each, key=len) for each in within]
    return []


def _two_arms(arms: Mapping[Arm, Mapping[str, list[int]]]) -> list[Arm]:
    """The treated arm and the control; in the table's order where the headings do not say."""
    measured = [arm for arm, roles in arms.items() if "events" in roles or {"mean", "sd"} <= roles.keys()]
    # Columns with no arm are those of both together, unless a program has numbered the repeats of their headings.
    if () in measured and ("1",) in measured and len(measured) == 2:
        return measured
    pair = [arm for arm in measured or (arm for arm in arms if "n" in arms[arm]) if arm]
    if len(pair) != 2:
        return []
    first, second = set(pair[0]) - set(pair[1]), set(pair[1]) - set(pair[0])
    return pair[::-1] if leaning(second) > leaning(first) else pair


def _may_be_outcomes(sheet: Sheet, arms: Mapping[Arm, Mapping[str, list[int]]], pair: list[Arm]) -> bool:
    """Whether they could be two things that were counted in one group, as women and deaths are."""
    if not pair or any(leaning(set(arm)) for arm in pair):
        return False
    first, second = ([sheet.packed[i] for i in arms[arm].get("n", ())] for arm in pair)
    return bool(first and first == second) or all(re.fullmatch(PROPORTION, " ".join(arm)) for arm in pair)


def leaning(name: set[str]) -> int:
    """Below 0 for a control's name, and above for a treated arm's. “Placebo” is lower than “tight control”."""
    if name <= CONTROL:
        return -2 if name else 0
    telling = name - ONLY_ALONE if len(name) > 1 else name
    return -1 if telling & CONTROL else bool(telling & TREATED)
