"""A column as a regression takes it: numbers, or categories."""

from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..gibbs.data import MODERATE
from .faults import Cells, Flag, Trouble
from .numbers import missing_among

#: The category that the others are compared with. Failing these, it is the first in the alphabet.
NEGATIVE = {*"-–", "no", "n", "false", "nein", "non", "falsch", "faux", "absent", "none", "control", "placebo", "alive"}
MOST_COMPARED = 60  # categories, in the search for a misspelt one


class Variable(NamedTuple):
    #: The numbers, or each row's place in `levels`. NaN where there is none.
    values: Array
    #: The categories in lower case, the reference first; none for numbers.
    levels: list[str]


def predictor(cells: Cells, column: int, as_categories: bool) -> Variable:
    if column in cells.sheet.numeric:
        values = cells.numbers(column, largest=MODERATE.high)
        return _coded(values) if as_categories else Variable(values, [])
    words = categories_of(cells.sheet.texts(column))
    counts = Counter(filter(None, words))
    common = [word for word, count in counts.most_common(MOST_COMPARED) if count > 2]
    for word in (word for word, count in counts.items() if count == 1 and len(counts) <= MOST_COMPARED):
        for meant in (other for other in common if _is_slip(word, other)):
            reason = cells.sheet.about(column, f"“{word}” may be a slip for “{meant}”")
            cells.flags.setdefault(words.index(word), Flag(Trouble.DOUBTFUL, reason))
    return _among(words, list(counts))


def response(cells: Cells, column: int, counted: bool) -> Variable:
    """Two values of any kind are two categories, unless they are `counted` out of trials."""
    if column in cells.sheet.numeric:
        values = cells.numbers(column, counts=counted, largest=MODERATE.high)
        two = not counted and np.unique(values[~np.isnan(values)]).size == 2
        return _coded(values) if two else Variable(values, [])
    words = categories_of(cells.sheet.texts(column))
    variable = _among(words, [word for word, _ in Counter(filter(None, words)).most_common(2)])
    allowed = " or ".join(f"“{level[:24]}”" for level in variable.levels)
    for index in np.flatnonzero(np.isnan(variable.values)).tolist():
        if words[index]:
            reason = f"it has “{words[index][:24]}”, and a response can have only two values: {allowed}"
            cells.flags.setdefault(index, Flag(Trouble.FAULTY, cells.sheet.about(column, reason)))
    return variable


def categories_of(texts: list[str]) -> list[str]:
    """Empty where one is missing. Letter case counts only if nothing else differs, as among AA, Aa and aa."""
    spaced = {text: " ".join(text.split()) for text in set(texts) - missing_among(texts)}
    folded = {text: word.casefold() for text, word in spaced.items()}
    words = folded if len(set(folded.values())) > 1 or len(set(spaced.values())) < 3 else spaced
    return [words.get(text, "") for text in texts]


def _among(words: list[str], levels: list[str]) -> Variable:
    levels = sorted(levels, key=lambda word: (word not in NEGATIVE and not word.startswith(("no ", "not ")), word))
    places = {level: place for place, level in enumerate(levels)}
    return Variable(np.array([places.get(word, np.nan) for word in words], float), levels)


def _coded(values: Array) -> Variable:
    levels = np.unique(values[~np.isnan(values)])
    places = np.where(np.isnan(values), np.nan, np.searchsorted(levels, values))
    return Variable(places, [f"{level:.12g}" for level in levels])


def _is_slip(word: str, other: str) -> bool:
    """Letters out of order, or one amiss in a long word. “Female” is no slip for “male”."""
    if not (word.isalpha() and 2 < len(word) < 30 and abs(len(word) - len(other)) < 2):
        return False
    return sorted(word) == sorted(other) or (len(other) > 5 and SequenceMatcher(None, word, other).ratio() > 0.82)
