"""The library's refusals, in the words of a page."""

import re

import priors
from priors import FAMILIES

#: How the library opens a message: with the class or the function that refuses.
OWNER = re.compile(r"([A-Z][A-Za-z]+|[a-z_]+)(?:\.\w+)?: (.+)", re.DOTALL)
BOUNDS = {"lower": "lower bound", "upper": "upper bound"}


def in_page_words(message: str) -> str:
    """“Gamma: shape must be positive” speaks of a call. A visitor has controls, with symbols and meanings."""
    match = OWNER.fullmatch(message)
    if not match or match[1] not in vars(priors):
        return message
    rule, got, values = match[2].partition(", got ")
    values = _named_in(rule, values)
    family = FAMILIES.get(match[1])
    meanings = {each.name: each.meaning for each in family.parameters if len(each.name) > 1} if family else BOUNDS
    for name, meaning in meanings.items():
        rule = re.sub(rf"(?<!the )\b{name}\b(?! bound|=)", f"the {meaning}", rule)
        values = re.sub(rf"\b{name} =", f"{meaning} =", values)
    rule = re.sub(r"^\w+\(\w+=.*\) (?=has )", "this law ", rule)
    opening = rule[0].upper() if re.match("[a-z]{2}", rule) else rule[0]  # a symbol keeps its case
    return opening + rule[1:] + got + values


def _named_in(rule: str, values: str) -> str:
    """A rule that ties parameters together comes with all of the law's, of which it may speak of few."""
    pairs = values.split(", ")
    if not all(re.fullmatch(r"\w+ = \S+", pair) for pair in pairs):
        return values
    named = re.findall(r"\w+", rule)
    return ", ".join(pair for pair in pairs if pair.partition(" = ")[0] in named) or values
