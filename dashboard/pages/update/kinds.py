"""The three kinds of data: their controls, and the words for them."""

import math
from abc import ABC, abstractmethod
from functools import partial
from typing import ClassVar

from dashboard.kit.fields import FieldError, between
from dashboard.kit.form import Form
from dashboard.kit.stops import linear_stops, log_stops, round_step
from dashboard.kit.words import number, rounded
from priors import Beta, Gamma, Law, Normal
from priors.inference.update.exposure import Exposure
from priors.inference.update.measurement import QUARTILE_GAP, Measurement
from priors.inference.update.model import Data, Model
from priors.inference.update.trials import Trials
from priors.parameters import POSITIVE, REAL, Domain
from priors.scalar import Scalar

MOST_COUNT = 10**12
TRIALS = (*range(1, 10), *log_stops(10, 10_000))
EVENTS = (*range(50), *log_stops(50, 1000))


class Kind(ABC):
    model: ClassVar[type[Model]]
    label: ClassVar[str]
    #: The conjugate prior that the page starts from.
    prior: ClassVar[Law]
    #: That prior, hedged with a vague one, for the box that takes any law as text.
    mixture: ClassVar[str]
    #: What θ is, and the formula of the likelihood.
    parameter: ClassVar[str]
    formula: ClassVar[str]
    #: Observations that come one at a time: the name and label of their box, what it starts with, and what it takes.
    series: ClassVar[tuple[str, str, str, Domain]]

    @abstractmethod
    def controls(self, form: Form, prior: Scalar) -> Data:
        """For data that come all at once. The prior is a hint of their units."""

    @abstractmethod
    def each(self, form: Form) -> Model:
        """For the model of one of a series."""

    @abstractmethod
    def data(self, data: Data) -> str: ...

    @abstractmethod
    def outcome(self, model: Model) -> str:
        """What y is."""

    @abstractmethod
    def worth(self, worth: float) -> str: ...

    def brief(self, data: Data) -> str:
        """For a legend."""
        return f"{data.y:,.0f} in {data.model.size:,.13g}"

    def tail(self, data: Data, upper: bool) -> str:
        """The outcomes that are at least as extreme, on one side."""
        return f"{data.y:,.0f} or {'more' if upper else 'fewer'}" if data.y else "none"


class Proportion(Kind):
    model = Trials
    label = "A proportion"
    prior = Beta(20, 30)
    mixture = "Mixture([Beta(20,30),Beta(1,1)],[0.9,0.1])"
    parameter = "proportion"
    formula = r"y \mid \theta \sim \mathrm{Binomial}(n, \theta)"
    series = "outcomes", "1 or 0", "1 0 1 1 1 0 1 0 1", between(0, 1)

    def controls(self, form: Form, prior: Scalar) -> Data:
        # Each slider stops short of the other, so only typed values can clash.
        successes = form.whole("successes", "Successes", 30, (), 0, MOST_COUNT)
        enough = tuple(sorted({max(successes, 1), *(n for n in TRIALS if n >= successes)}))
        trials = form.whole("trials", "Trials", 50, enough, 1, MOST_COUNT)
        stops = linear_stops(0, trials, max(round_step(trials / 200), 1))
        form.controls["successes"]["stops"] = tuple(sorted({*stops, trials}))
        if successes > trials:
            raise FieldError("successes", f"There cannot be {successes:,} successes in {_counted(trials, 'trial')}")
        return Data(Trials(trials), successes)

    def each(self, form: Form) -> Model:
        return Trials(1)

    def data(self, data: Data) -> str:
        if data.model.size == 1:
            return "a success" if data.y else "a failure"
        return f"{_counted(data.y, 'success', 'es')} in {_counted(data.model.size, 'trial')}"

    def outcome(self, model: Model) -> str:
        return f"successes in {_counted(model.size, 'trial')}"

    def worth(self, worth: float) -> str:
        return _about(worth, "trial")

    def tail(self, data: Data, upper: bool) -> str:
        if data.model.size == 1:
            return self.data(data)
        return f"all {data.y:,.0f}" if data.y == data.model.size else super().tail(data, upper)


class Rate(Kind):
    model = Exposure
    label = "A rate"
    prior = Gamma(6, 3)
    mixture = "Mixture([Gamma(6,3),Gamma(1,0.2)],[0.9,0.1])"
    parameter = "rate"
    formula = r"y \mid \theta \sim \mathrm{Poisson}(\mathrm{exposure} \times \theta)"
    series = "counts", "Counts", "5 2 4 7 3 4 6 3", between(0, MOST_COUNT)

    def controls(self, form: Form, prior: Scalar) -> Data:
        events = form.whole("events", "Events", 12, EVENTS, 0, MOST_COUNT)
        return Data(
            Exposure(form.number("exposure", "Exposure, as in years", 3, log_stops(0.1, 1000), POSITIVE)), events
        )

    def each(self, form: Form) -> Model:
        return Exposure(form.number("each", "Exposure of each", 1, log_stops(0.1, 100), POSITIVE))

    def data(self, data: Data) -> str:
        return f"{_counted(data.y, 'event')} in an exposure of {number(data.model.size, 6)}"

    def outcome(self, model: Model) -> str:
        return f"events in an exposure of {number(model.size, 6)}"

    def worth(self, worth: float) -> str:
        return f"an exposure of {number(worth, 3)}"


class Estimate(Kind):
    model = Measurement
    label = "An estimate"
    prior = Normal(0, 1)
    mixture = "Mixture([Normal(0,1),Normal(0,10)],[0.9,0.1])"
    parameter = "effect"
    formula = r"y \mid \theta \sim N(\theta, \mathrm{se}^2)"
    series = "estimates", "Estimates", "2.9 1.4 3.6 2.2 0.8 2.7 3.1 2.3", REAL

    def controls(self, form: Form, prior: Scalar) -> Data:
        """They start with the weight of the prior, and three standard errors from its middle."""
        middle, se = form.cached(("units", prior), partial(_units, prior))
        reach = 10.0 ** math.ceil(math.log10(abs(middle) + 5 * se))
        estimate = form.number("estimate", "Estimate", rounded(middle + 3 * se, 15), linear_stops(-reach, reach))
        return Data(self.each(form, se), estimate)

    def each(self, form: Form, se: float = 1) -> Model:
        stops = log_stops(rounded(min(se / 10, 0.01)), rounded(max(se * 10, 100)))
        return Measurement(form.number("se", "Standard error", se, stops, POSITIVE))

    def data(self, data: Data) -> str:
        return f"an estimate of {number(data.y, 15)} with se {number(data.model.size, 6)}"

    def outcome(self, model: Model) -> str:
        return f"estimate with se {number(model.size, 6)}"

    def worth(self, worth: float) -> str:
        return _about(worth, "such estimate")

    def brief(self, data: Data) -> str:
        return f"{number(data.y, 15)}, se {number(data.model.size, 6)}"

    def tail(self, data: Data, upper: bool) -> str:
        return f"{number(data.y, 15)} or {'more' if upper else 'less'}"


#: By the keyword that `update` takes, from the narrowest range of θ to the widest.
KINDS: dict[str, Kind] = {kind.model.keyword: kind for kind in (Proportion(), Rate(), Estimate())}


def _units(prior: Scalar) -> tuple[float, float]:
    """Its median and its spread, as round numbers; or 0 and 1, if sliders could not hold those."""
    first, median, third = prior.ppf([0.25, 0.5, 0.75])
    spread = rounded((third - first) / QUARTILE_GAP, 1)
    if not (1e-9 < spread < 1e9 and abs(median) < 1e6 * spread):
        return 0.0, 1.0
    return round(float(median), -math.floor(math.log10(spread))), spread


def _counted(count: float, noun: str, plural: str = "s") -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else plural}"


def _about(amount: float, noun: str) -> str:
    text = number(amount, 3)
    return f"{text} {noun}{'' if text == '1' else 's'}"
