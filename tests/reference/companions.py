"""The companion laws in mpmath, by the same two routes as the main ones. Nothing here uses the engine."""

import itertools

from mpmath import inf, mp, mpf

from .laws import Law, standardise


def continued_fraction(first, terms):
    """first + a₁ / (b₁ + a₂ / (b₂ + …)), by Lentz's method. mpmath's own series fail at large shapes."""
    value, c, d = first, first, 0
    for a, b in terms:
        d, c = 1 / (b + a * d), b + a / c
        value *= c * d
        if abs(c * d - 1) < 1000 * mp.eps:
            return value
    raise ArithmeticError


def gamma_values(a, x):
    """The log density of log X, the cdf and the sf, for X ~ Gamma(a, 1)."""
    log = a * mp.log(x) - x - mp.loggamma(a)
    if x < a + 2:
        terms = ((-(a + n // 2) * x if n % 2 else n // 2 * x, a + n) for n in itertools.count(1))
        cdf = mp.exp(log) / continued_fraction(a, terms)
        return log, cdf, 1 - cdf
    sf = mp.exp(log) / continued_fraction(x + 1 - a, ((n * (a - n), x + 2 * n + 1 - a) for n in itertools.count(1)))
    return log, 1 - sf, sf


class Gamma(Law):
    mode = property(lambda self: mp.log(self.shape / self.rate))

    def values(self, x):
        log, cdf, sf = gamma_values(self.shape, self.rate * x)
        return log - mp.log(x), cdf, sf

    def raw(self, k):
        return mp.rf(self.shape, k) / self.rate**k

    def kernel(self, t):
        return self.shape * (t - self.mode - mp.expm1(t - self.mode))


class Exponential(Gamma):
    shape = mpf(1)

    def values(self, x):
        return mp.log(self.rate) - self.rate * x, -mp.expm1(-self.rate * x), mp.exp(-self.rate * x)


class InverseGamma(Law):
    mode = property(lambda self: mp.log(self.scale / self.shape))
    tail_index = property(lambda self: self.shape)

    def values(self, x):
        log, sf, cdf = gamma_values(self.shape, self.scale / x)
        return log - mp.log(x), cdf, sf

    def raw(self, k):
        return self.scale**k / mp.rf(self.shape - k, k)

    def kernel(self, t):
        return self.shape * (self.mode - t - mp.expm1(self.mode - t))


class LogNormal(Law):
    mode = property(lambda self: self.mu)

    def values(self, x):
        z = (mp.log(x) - self.mu) / self.sigma
        return mp.log(mp.npdf(z) / self.sigma / x), mp.ncdf(z), mp.ncdf(-z)

    def raw(self, k):
        return mp.exp(k * self.mu + (k * self.sigma) ** 2 / 2)

    def kernel(self, t):
        return -(((t - self.mu) / self.sigma) ** 2) / 2


class Beta(Law):
    """Here t is the log odds."""

    upper, growth = mpf(1), 0
    mode = property(lambda self: mp.log(self.a / self.b))

    def values(self, x):
        a, b = self.a, self.b
        log = a * mp.log(x) + b * mp.log1p(-x) - mp.loggamma(a) - mp.loggamma(b) + mp.loggamma(a + b)
        low = x < (a + 1) / (a + b + 2)
        a, b, y = (a, b, x) if low else (b, a, 1 - x)

        def term(n):
            m = n // 2
            return (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) * y / ((a + n - 1) * (a + n)), 1

        tail = mp.exp(log) / a / continued_fraction(mpf(1), map(term, itertools.count(1)))
        return log - mp.log(x) - mp.log1p(-x), *((tail, 1 - tail) if low else (1 - tail, tail))

    def raw(self, k):
        return mp.rf(self.a, k) / mp.rf(self.a + self.b, k)

    def kernel(self, t):
        with mp.extradps(15):
            return self._height(t) - self._height(self.mode)

    def _height(self, t):
        return -self.a * mp.log1p(mp.exp(-t)) - self.b * mp.log1p(mp.exp(t))

    def to_t(self, x):
        return mp.log(x / (1 - x)), x * (1 - x)

    def weight(self, t, k):
        return (1 + mp.exp(-t)) ** -k

    def start(self):
        return self.raw(1)


class Located(Law):
    """Here t is the distance from mu in units of the scale."""

    lower, mode, growth = -inf, mpf(0), 0

    def summarise(self, raw):
        return standardise([raw(k) for k in (1, 2, 3, 4)], self.mu, self.unit)

    def to_t(self, x):
        return (x - self.mu) / self.unit, self.unit

    def weight(self, t, k):
        return t**k

    def start(self):
        return self.mu


class Normal(Located):
    unit = property(lambda self: self.sigma)

    def values(self, x):
        z = (x - self.mu) / self.sigma
        return mp.log(mp.npdf(z) / self.sigma), mp.ncdf(z), mp.ncdf(-z)

    def raw(self, k):
        return mpf((0, 1, 0, 3)[k - 1])

    def kernel(self, t):
        return -t * t / 2


class Laplace(Located):
    unit = property(lambda self: self.scale)

    def values(self, x):
        tail = mp.exp(-abs(x - self.mu) / self.scale) / 2
        return mp.log(tail / self.scale), *((tail, 1 - tail) if x < self.mu else (1 - tail, tail))

    def raw(self, k):
        return mpf((0, 2, 0, 24)[k - 1])

    def kernel(self, t):
        return -abs(t)


class Uniform(Law):
    def values(self, x):
        width = self.upper - self.lower
        return -mp.log(width), (x - self.lower) / width, (self.upper - x) / width


class Poisson(Law):
    def values(self, k):
        _, sf, cdf = gamma_values(k + 1, self.rate)
        return k * mp.log(self.rate) - self.rate - mp.loggamma(k + 1), cdf, sf
