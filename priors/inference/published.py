"""Priors on τ that were estimated from thousands of Cochrane reviews. Each holds only for its own measure."""

import csv
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from ..derived.transformed import Transformed
from ..errors import InputError
from ..laws.log_normal import LogNormal
from ..laws.student_t import StudentT
from ..scalar import Scalar


@dataclass(frozen=True)
class Source:
    author: str
    citation: str
    file: str
    #: The law of τ, from the location and the scale of log τ.
    family: Callable[[float, float], Scalar]

    @cached_property
    def _rows(self) -> list[list[str]]:
        """Headings first. The last two columns are the location and the scale of log τ²."""
        lines = (files(__package__) / "data" / self.file).read_text("utf-8").splitlines()
        return list(csv.reader(line for line in lines if not line.startswith("#")))

    @cached_property
    def settings(self) -> dict[str, list[str]]:
        """The choices of outcome, of comparison and, if it matters, of medical area."""
        columns = list(zip(*self._rows, strict=True))[:-2]
        return {name: list(dict.fromkeys(cells)) for name, *cells in columns}

    def law(self, chosen: Mapping[str, str]) -> Scalar:
        wanted = [_match(name, chosen[name], options) for name, options in self.settings.items()]
        location, scale = next(row[-2:] for row in self._rows if row[:-2] == wanted)
        return self.family(float(location) / 2, float(scale) / 2)


def _log_student_t(location: float, scale: float) -> Scalar:
    return Transformed(StudentT(5, location, scale), "exp")


#: By the measure that each was made for.
SOURCES = {
    "OR": Source("Turner", "Turner et al. (2015), Statistics in Medicine 34, 984–998", "turner2015.csv", LogNormal),
    "SMD": Source(
        "Rhodes",
        "Rhodes, Turner and Higgins (2015), Journal of Clinical Epidemiology 68, 52–60",
        "rhodes2015.csv",
        _log_student_t,
    ),
}


def published_prior(measure: str | None, outcome: str, comparison: str, area: str = "other") -> Scalar:
    """The law of τ for log odds ratios ("OR") or standardised mean differences ("SMD").

    A setting is named as published, or by any part of that name which no other has. `area` matters only for "SMD".
    """
    if (source := SOURCES.get(str(measure).upper())) is None:
        raise InputError(f"published_prior: there are priors only for {' and '.join(SOURCES)}, got {measure!r}")
    return source.law({"outcome": outcome, "comparison": comparison, "area": area})


def _match(name: str, given: str, options: list[str]) -> str:
    part = str(given).casefold().strip()
    # "pharmacological vs. placebo" also lies within "non-pharmacological vs. placebo", so a start comes first.
    found = [each for each in options if each.startswith(part)] or [each for each in options if part in each]
    if len(found) != 1:
        raise InputError(f"published_prior: {name} must name one of: {'; '.join(found or options)}. Got {given!r}")
    return found[0]
