"""Values that wait in the state while something else is on show. No control has their names, so no link holds them."""

from collections.abc import Mapping


def shelve(place: str, texts: Mapping[str, str]) -> dict[str, str]:
    """The same values, under their names on the shelf."""
    return {f"#{place}:{name}": text for name, text in texts.items()}


def shelved(place: str, texts: Mapping[str, str]) -> dict[str, str]:
    """Those of these values that wait at this place, under their own names. Places may nest, as in "law:Gamma"."""
    start = f"#{place}:"
    return {name.removeprefix(start): text for name, text in texts.items() if name.startswith(start)}


def shelf_names(place: str, texts: Mapping[str, str]) -> set[str]:
    """To keep or forget all that waits at this place."""
    return set(shelve(place, shelved(place, texts)))
