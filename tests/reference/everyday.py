"""The everyday laws in mpmath, by the same two routes as the main ones. Nothing here uses the engine."""

from functools import cached_property
from itertools import pairwise

from mpmath import inf, mp, mpf, nan

from .companions import Beta, Located
from .laws import Law, standardise


class StudentT(Located):
    """Here t is asinh of the distance from mu, in which the tails are straight."""

    unit = property(lambda self: self.sigma)

    def values(self, x):
        z, nu = (x - self.mu) / self.sigma, self.nu
        log = -(nu + 1) / 2 * mp.log1p(z * z / nu) - mp.log(mp.sqrt(nu) * mp.beta(nu / 2, 0.5) * self.sigma)
        if z * z < nu:
            beyond = Beta(a=0.5, b=nu / 2).values(z * z / (nu + z * z))[2] / 2 if z else mpf(0.5)
        else:
            beyond = Beta(a=nu / 2, b=0.5).values(nu / (nu + z * z))[1] / 2
        return log, *((beyond, 1 - beyond) if z < 0 else (1 - beyond, beyond))

    def raw(self, k):
        return mpf(0) if k % 2 else self.nu ** (k // 2) * mp.rf(0.5, k // 2) / mp.rf((self.nu - k) / 2, k // 2)

    def summarise(self, raw):
        nu = self.nu
        var = raw(2) if nu > 2 else inf
        exkurt = raw(4) / var**2 - 3 if nu > 4 else inf if nu > 2 else nan
        return self.mu if nu > 1 else nan, var * self.sigma**2, mpf(0) if nu > 3 else nan, exkurt

    def check_moments(self):
        return self.summarise(lambda k: self.integrate(0, inf, k) / self.integrate(0, inf))

    growth = 1

    def kernel(self, t):
        return mp.log(mp.cosh(t)) - (self.nu + 1) / 2 * mp.log1p(mp.sinh(t) ** 2 / self.nu)

    def to_t(self, x):
        z = (x - self.mu) / self.sigma
        return mp.asinh(z), self.sigma * mp.hypot(1, z)

    def weight(self, t, k):
        return mp.sinh(t) ** k


class Cauchy(StudentT):
    nu = mpf(1)
    sigma = property(lambda self: self.scale)

    def values(self, x):
        z = (x - self.mu) / self.scale
        return -mp.log(mp.pi * self.scale * (1 + z * z)), mp.atan2(1, -z) / mp.pi, mp.atan2(1, z) / mp.pi


class Logistic(Located):
    unit = property(lambda self: self.scale)

    def values(self, x):
        z = (x - self.mu) / self.scale
        cdf, sf = 1 / (1 + mp.exp(-z)), 1 / (1 + mp.exp(z))
        return mp.log(cdf * sf / self.scale), cdf, sf

    def raw(self, k):
        return (2**k - 2) * mp.pi**k * abs(mp.bernoulli(k))

    def kernel(self, t):
        return -2 * mp.log(mp.cosh(t / 2))


class SkewNormal(Located):
    dps = 36
    unit = property(lambda self: self.sigma)

    def values(self, x):
        z = (x - self.mu) / self.sigma
        log = mp.log(2 * mp.npdf(z) * mp.ncdf(self.alpha * z) / self.sigma)
        h = abs(z)
        thin = self._thin(h)
        if (z > 0) == (self.alpha > 0):
            inner, outer = mp.erf(h / mp.sqrt(2)) + thin, mp.erfc(h / mp.sqrt(2)) - thin
        else:
            inner, outer = 1 - thin, thin
        return log, *((inner, outer) if z > 0 else (outer, inner))

    def _thin(self, h):
        """Owen's integral from |alpha| upwards, over steps that grow until it is spent."""
        a = abs(self.alpha)
        first = 1 / (h * h * a + h + 1 / (1 + a))
        edges = [0, 1]
        while len(edges) < 60 and h * h * first * edges[-1] * (2 * a + first * edges[-1]) < 200:
            edges.append(4 * edges[-1])

        def fall(u):
            d = first * u
            return mp.exp(-h * h * d * (a + d / 2)) * (1 + a * a) / (1 + (a + d) ** 2)

        top = mp.exp(-h * h * (1 + a * a) / 2) / (mp.pi * (1 + a * a))
        return top * first * mp.quad(fall, edges, method="gauss-legendre")

    def raw(self, k):
        delta = self.alpha / mp.hypot(1, self.alpha)
        mean = mp.sqrt(2 / mp.pi) * delta
        return (mean, mpf(1), mean * (3 - delta**2), mpf(3))[k - 1]

    def kernel(self, t):
        return -t * t / 2 + mp.log(mp.ncdf(self.alpha * t))

    def integrate(self, t, end, k=0, fall=9):
        """The step beside 0 is too low to narrow the panels, and may be too short for their nodes."""
        cuts = [c / self.alpha for c in (3, 14) if abs(self.alpha) > 100 and min(t, end) < c / self.alpha < max(t, end)]
        stops = sorted([t, *cuts, end], reverse=bool(end < t))
        return sum(Law.integrate(self, start, stop, k, fall) for start, stop in pairwise(stops))


class Weibull(Law):
    mode = property(lambda self: mp.log(self.scale))

    def values(self, x):
        e = (x / self.scale) ** self.shape
        if e > 1e30:  # mpmath's exponential would take for ever
            return mp.log(self.shape * e / x) - e, mpf(1), mpf(0)
        return mp.log(self.shape * e / x) - e, -mp.expm1(-e), mp.exp(-e)

    def raw(self, k):
        return self.scale**k * mp.gamma(1 + k / self.shape)

    def kernel(self, t):
        u = self.shape * (t - self.mode)
        return u - mp.exp(min(u, 1000))


class Pareto(Law):
    mode = property(lambda self: mp.log(self.minimum))
    lower = property(lambda self: self.minimum)
    ends = property(lambda self: (self.mode, inf))
    tail_index = property(lambda self: self.shape)

    def values(self, x):
        log_sf = -self.shape * mp.log1p((x - self.minimum) / self.minimum)
        return log_sf + mp.log(self.shape / x), -mp.expm1(log_sf), mp.exp(log_sf)

    def raw(self, k):
        return self.minimum**k * self.shape / (self.shape - k)

    def kernel(self, t):
        return -self.shape * (t - self.mode)

    def start(self):
        return self.minimum * 2 ** (1 / self.shape)


class LogitNormal(Beta):
    dps, growth = 60, 1
    mode = property(lambda self: self.mu)

    def values(self, x):
        z = (mp.log(x / (1 - x)) - self.mu) / self.sigma
        return mp.log(mp.npdf(z) / (self.sigma * x * (1 - x))), mp.ncdf(z), mp.ncdf(-z)

    def raw(self, k):
        """By the trapezoid rule, whose error falls exponentially in 1 / step."""
        step = min(mpf(1) / 3, 1 / (6 * self.sigma))
        reach = int((16 + min(k * self.sigma, abs(self.mu) / self.sigma)) / step)
        scores = (step * i for i in range(-reach, reach + 1))
        return step * mp.fsum(mp.npdf(z) * self.weight(self.mu + self.sigma * z, k) for z in scores)

    def kernel(self, t):
        return -(((t - self.mu) / self.sigma) ** 2) / 2

    def start(self):
        return self.weight(self.mu, 1)


class Counts(Law):
    """The second route adds up the probabilities, each from the one before."""

    dps = 60

    def ratio(self, k):
        """P(k + 1) / P(k)."""
        raise NotImplementedError

    def falling(self, k):
        """E X(X - 1)…(X - k + 1)."""
        raise NotImplementedError

    def raw(self, k):
        return mp.fsum(mp.stirling2(k, j) * self.falling(j) for j in range(1, k + 1))

    @cached_property
    def probabilities(self):
        terms = [mpf(1)]
        top = mpf(1)
        while len(terms) <= self.upper and (self.upper < inf or terms[-1] > top * mpf(10) ** -340):
            terms.append(terms[-1] * self.ratio(len(terms) - 1))
            top = max(top, terms[-1])
        total = mp.fsum(terms)
        return [term / total for term in terms]

    def check_values(self, k):
        k, terms = int(k), self.probabilities
        return mp.log(terms[k]), mp.fsum(terms[: k + 1]), mp.fsum(terms[k + 1 :])

    def check_moments(self):
        return standardise([mp.fsum(p * k**order for k, p in enumerate(self.probabilities)) for order in (1, 2, 3, 4)])


class Binomial(Counts):
    upper = property(lambda self: self.n)

    def values(self, k):
        n, p = self.n, self.p
        _, sf, cdf = Beta(a=k + 1, b=n - k).values(p) if k < n else (nan, mpf(0), mpf(1))
        return mp.log(mp.binomial(n, k)) + k * mp.log(p) + (n - k) * mp.log1p(-p), cdf, sf

    def ratio(self, k):
        return (self.n - k) / (k + 1) * self.p / (1 - self.p)

    def falling(self, k):
        return mp.ff(self.n, k) * self.p**k


class NegativeBinomial(Counts):
    dps = 150  # the chance of a success may be within 1e-100 of 1

    def values(self, k):
        r, p = self.r, self.r / (self.r + self.mu)
        log = mp.log(mp.binomial(k + r - 1, k)) + r * mp.log(p) + k * mp.log1p(-p)
        return log, *Beta(a=r, b=k + 1).values(p)[1:]

    def ratio(self, k):
        return (k + self.r) / (k + 1) * self.mu / (self.r + self.mu)

    def falling(self, k):
        return mp.rf(self.r, k) * (self.mu / self.r) ** k


class BetaBinomial(Counts):
    upper = property(lambda self: self.n)

    def log_probability(self, k):
        return mp.log(mp.binomial(self.n, k) * mp.beta(k + self.a, self.n - k + self.b) / mp.beta(self.a, self.b))

    def values(self, k):
        n, a, b = self.n, self.a, self.b
        if k == n:
            return self.log_probability(k), mpf(1), mpf(0)
        if mp.isint(a) and mp.isint(b) and a + b < n:
            # X ≤ k if Beta(a, b) falls below Beta(k + 1, n - k), and the two may change places.
            _, sf, cdf = BetaBinomial(n=a + b - 1, a=k + 1, b=n - k).check_values(a - 1)
            return self.log_probability(k), cdf, sf
        return self.log_probability(k), mp.fsum(self._each[: int(k) + 1]), mp.fsum(self._each[int(k) + 1 :])

    @cached_property
    def _each(self):
        return [mp.exp(self.log_probability(k)) for k in range(int(self.n) + 1)]

    def ratio(self, k):
        return (self.n - k) * (k + self.a) / ((k + 1) * (self.n - k - 1 + self.b))

    def falling(self, k):
        return mp.ff(self.n, k) * mp.rf(self.a, k) / mp.rf(self.a + self.b, k)
