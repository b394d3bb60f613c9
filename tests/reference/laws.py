"""The laws in mpmath, each by two independent routes. Nothing here uses the engine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from mpmath import inf, mp, mpf, nan

Values = tuple[mpf, ...]


def standardise(raw: Sequence[mpf], shift: mpf = 0, scale: mpf = 1) -> Values:
    """Mean, variance, skewness and excess kurtosis from four raw moments (inf if divergent)."""
    m1, m2, m3, m4 = raw
    if m2 == inf:
        return m1, inf, nan, nan
    var = m2 - m1**2
    c3 = m3 - 3 * m1 * m2 + 2 * m1**3
    c4 = inf if m4 == inf else m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4
    return shift + scale * m1, scale**2 * var, c3 / var**1.5, c4 / var**2 - 3


class Law:
    """A law on (0, inf). `values` and `moments` are the first route; the `check_` methods,
    by default quadrature of the unnormalised density of t = log x, are the second."""

    dps = 120
    lower, upper, tail_index = mpf(0), inf, inf
    ends, growth = (-inf, inf), 1  # range of t; d log(weight) / dt per order of moment
    mode: mpf  # of t

    def __init__(self, **params: float | mpf) -> None:
        self.params = {k: mpf(v) for k, v in params.items()}
        vars(self).update(self.params)

    def values(self, x: mpf) -> Values:
        """logpdf, cdf and sf."""
        raise NotImplementedError

    def raw(self, k: int) -> mpf:
        raise NotImplementedError

    def kernel(self, t: mpf) -> mpf:
        """Log-density of t, up to a constant."""
        raise NotImplementedError

    def to_t(self, x: mpf) -> Values:
        """t and dx/dt."""
        return mp.log(x), x

    def weight(self, t: mpf, k: int) -> mpf:
        return mp.exp(k * t) if k else 1

    def start(self) -> mpf:
        return mp.exp(self.mode)

    def summarise(self, raw: Callable[[int], mpf]) -> Values:
        return standardise([raw(k) if k < self.tail_index else inf for k in (1, 2, 3, 4)])

    def moments(self) -> Values:
        return self.summarise(self.raw)

    def integrate(self, t: mpf, end: mpf, k: int = 0, fall: int = 9) -> mpf:
        """Integral of weight * exp(kernel) between t and end, in panels of `fall` e-folds."""

        def height(u: mpf) -> mpf:
            return self.kernel(u) + self.growth * k * u

        total, step, top = mpf(0), mp.sign(end - t) / 2, height(t)
        while t != end and (here := height(t)) > top - 2 * mp.dps:
            top, step = max(top, here), 2 * step
            while abs(height(t + step) - here) > fall:
                step /= 2
            nxt = end if abs(end - t) <= abs(step) else t + step
            size = abs(nxt - t) * mp.exp(self.kernel((t + nxt) / 2)) * self.weight((t + nxt) / 2, k)
            total += size * mp.quad(  # quad's error control is absolute, hence the scaling
                lambda u, size=size: mp.exp(self.kernel(u)) * self.weight(u, k) / size,
                sorted([t, nxt]),
                method="gauss-legendre",
            )
            t = nxt
        return total

    def check_values(self, x: mpf) -> Values:
        t, jacobian = self.to_t(x)
        near, far = self.ends if t < self.mode else self.ends[::-1]
        small = self.integrate(t, near, fall=13)
        large = self.integrate(self.mode, t, fall=13) + self.integrate(self.mode, far, fall=13)
        cdf, sf = (small, large) if t < self.mode else (large, small)
        return self.kernel(t) - mp.log((cdf + sf) * jacobian), cdf / (cdf + sf), sf / (cdf + sf)

    def check_moments(self) -> Values:
        def mass(k: int) -> mpf:
            return sum(self.integrate(self.mode, end, k) for end in self.ends)

        total = mass(0)
        return self.summarise(lambda k: mass(k) / total)

    def quantile(self, logit: mpf, x: mpf) -> mpf:
        """Solve log(cdf / sf) = logit from x: bracketed Newton in an unbounded coordinate."""
        lo, hi = self.lower, self.upper
        below, above = lo, hi
        for _ in range(200):
            logpdf, cdf, sf = self.values(x)
            now = mp.log(cdf / sf)
            dx = (mp.asinh(logit) - mp.asinh(now)) * mp.hypot(1, now) * cdf * sf / mp.exp(logpdf)
            if abs(now - logit) < 1e-10:
                return x + dx
            below, above = (x, above) if now < logit else (below, x)
            gap = x - lo if dx < 0 or hi == inf else x - hi
            x += dx if gap == inf else gap * mp.expm1(max(-30, min(dx / gap, 200 if abs(now) > 9 else 5)))
            if not below < x < above:
                x = mp.sqrt(below * above) if lo == 0 < below else (below + above) / 2
        raise ArithmeticError(f"no quantile for {self.params}")


class TruncatedNormal(Law):
    """Here t is the distance from the mode in units of sigma."""

    mode, growth = mpf(0), 0

    def __init__(self, **params: float | mpf) -> None:
        super().__init__(**params)
        self.peak = min(max(self.mu, self.lower), self.upper)
        self.ends = tuple((e - self.peak) / self.sigma for e in (self.lower, self.upper))
        self.z0 = (self.peak - self.mu) / self.sigma

    def mass(self, lo: mpf, hi: mpf) -> mpf:
        a, b = (lo - self.mu) / self.sigma, (hi - self.mu) / self.sigma
        return mp.ncdf(-a) - mp.ncdf(-b) if a > 0 else mp.ncdf(b) - mp.ncdf(a)

    def values(self, x: mpf) -> Values:
        z = self.mass(self.lower, self.upper)
        return (mp.log(mp.npdf(x, self.mu, self.sigma) / z), self.mass(self.lower, x) / z, self.mass(x, self.upper) / z)

    def moments(self) -> Values:
        z, m = self.mass(self.lower, self.upper), [0, 1]
        for k in range(4):
            a, b = ((e + self.z0) ** k * mp.npdf(e + self.z0) if mp.isfinite(e) else 0 for e in self.ends)
            m.append(k * m[-2] + (a - b) / z)
        return standardise(m[2:], self.mu, self.sigma)

    def summarise(self, raw: Callable[[int], mpf]) -> Values:
        return standardise([raw(k) for k in (1, 2, 3, 4)], self.peak, self.sigma)

    def kernel(self, t: mpf) -> mpf:
        return -t * (self.z0 + t / 2)

    def to_t(self, x: mpf) -> Values:
        return (x - self.peak) / self.sigma, self.sigma

    def weight(self, t: mpf, k: int) -> mpf:
        return t**k

    def start(self) -> mpf:
        return self.moments()[0]


class HalfNormal(Law):
    mode = property(lambda self: mp.log(self.sigma))

    def values(self, x: mpf) -> Values:
        z = x / self.sigma / mp.sqrt(2)
        return mp.log(2 * mp.npdf(x, 0, self.sigma)), mp.erf(z), mp.erfc(z)

    def raw(self, k: int) -> mpf:
        return (self.sigma * mp.sqrt(2)) ** k * mp.gamma((k + 1) / 2) / mp.sqrt(mp.pi)

    def kernel(self, t: mpf) -> mpf:
        return t - (mp.exp(t) / self.sigma) ** 2 / 2


class HalfCauchy(Law):
    mode, tail_index = property(lambda self: mp.log(self.scale)), 1

    def values(self, x: mpf) -> Values:
        z, k = x / self.scale, 2 / mp.pi
        return mp.log(k / self.scale / (1 + z * z)), k * mp.atan(z), k * mp.atan(1 / z)

    def kernel(self, t: mpf) -> mpf:
        return -mp.log(mp.cosh(t - self.mode))


class HalfStudentT(Law):
    mode = property(lambda self: mp.log(self.sigma))
    tail_index = property(lambda self: self.nu)

    def values(self, x: mpf) -> Values:
        nu, z2 = self.nu, (x / self.sigma) ** 2
        pdf = 2 * (1 + z2 / nu) ** (-(nu + 1) / 2) / (self.sigma * mp.sqrt(nu) * mp.beta(nu / 2, 0.5))
        if z2 > nu:
            sf = x * pdf / nu * mp.hyp2f1((nu + 1) / 2, 1, nu / 2 + 1, nu / (nu + z2))
            return mp.log(pdf), 1 - sf, sf
        cdf = x * pdf * mp.hyp2f1((nu + 1) / 2, 1, 1.5, z2 / (nu + z2))
        return mp.log(pdf), cdf, 1 - cdf

    def raw(self, k: int) -> mpf:
        nu = self.nu
        return (self.sigma * mp.sqrt(nu)) ** k * mp.beta((k + 1) / 2, (nu - k) / 2) / mp.beta(0.5, nu / 2)

    def kernel(self, t: mpf) -> mpf:
        return t - (self.nu + 1) / 2 * mp.log(1 + (mp.exp(t) / self.sigma) ** 2 / self.nu)


class GIG(Law):
    dps = 30  # the first route is a quadrature too, normalised by Bessel K

    @property
    def tail_index(self) -> mpf:
        return inf if self.a else -self.p

    @cached_property
    def mode(self) -> mpf:
        root = mp.sqrt(self.p**2 + self.a * self.b) + abs(self.p)
        return mp.log(root / self.a if self.p > 0 else self.b / root)

    def kernel(self, t: mpf) -> mpf:
        x = mp.exp(t)
        return self.p * t - (self.a * x + self.b / x) / 2

    def normaliser(self, k: int) -> mpf:
        with mp.workdps(60):
            p, a, b = self.p + k, self.a, self.b
            if a and b:
                return 2 * (b / a) ** (p / 2) * mp.besselk(p, mp.sqrt(a * b), maxprec=50000)
            return mp.gamma(abs(p)) * (2 / (a + b)) ** abs(p)

    @cached_property
    def total(self) -> mpf:
        return self.normaliser(0)

    def raw(self, k: int) -> mpf:
        return self.normaliser(k) / self.total

    def values(self, x: mpf) -> Values:
        t = mp.log(x)
        logpdf, left = self.kernel(t) - t - mp.log(self.total), t < self.mode
        if self.a and self.b:
            tail = self.integrate(t, -inf if left else inf) / self.total
        else:
            y = (self.a * x + self.b / x) / 2
            tail = mp.gammainc(abs(self.p), *((0, y) if left == (self.p > 0) else (y,)), regularized=True)
        return (logpdf, tail, 1 - tail) if left else (logpdf, 1 - tail, tail)


class InverseGaussian(GIG):
    dps = 120

    def __init__(self, **params: float | mpf) -> None:
        super().__init__(**params)
        self.p, self.a, self.b = mpf(-0.5), self.lam / self.mu**2, self.lam

    def values(self, x: mpf) -> Values:
        r, ratio = mp.sqrt(self.lam / x), x / self.mu
        z, extra = r * (ratio - 1), mp.exp(2 * self.lam / self.mu) * mp.ncdf(-r * (ratio + 1))
        return mp.log(r / x * mp.npdf(z)), mp.ncdf(z) + extra, mp.ncdf(-z) - extra

    def moments(self) -> Values:
        phi = self.mu / self.lam
        return self.mu, self.mu**2 * phi, 3 * mp.sqrt(phi), 15 * phi


class PolyaGamma(Law):
    """First route: Laplace inversion on a parabola through the saddle point.
    Second: the alternating series (its tails, when too costly, by another contour)."""

    dps = 30

    def log_transform(self, s: mpf) -> mpf:
        """log E exp(-s X) plus a constant, on the branch continuous off the negative axis."""
        w = mp.sqrt(self.c**2 + 2 * s)
        return -self.b * (w / 2 + mp.log(1 + mp.exp(-w)))

    def start(self) -> mpf:
        return self.b * (mp.tanh(self.c / 2) / (2 * self.c) if self.c else 0.25)

    def values(self, x: mpf, bend: float = 1, offset: float = 0) -> Values:
        pole, left = -(self.c**2 + mp.pi**2) / 2, x < self.start()

        def slope(s: mpf) -> mpf:
            w = mp.sqrt(self.c**2 + 2 * s)
            return x - self.b * mp.re(mp.tanh(w / 2) / (2 * w) if w else 0.25) - 1 / s

        v = mpf(0)
        for i in range(36):
            saddle = mp.exp(v) if left else pole / (1 + mp.exp(v))
            v -= mp.sign(slope(saddle)) * 2.0 ** (5 - i)
        d = saddle - pole
        width = min(d, 1 / mp.sqrt(mp.diff(slope, saddle, h=1e-9 * min(d, abs(saddle)))))
        apex, base = saddle + offset * width, self.log_transform(mpf(0))

        def term(y: mpf) -> Values:
            s = mp.mpc(apex - bend * y * y / (4 * d), y)
            f = mp.exp(s * x + self.log_transform(s) - base) * mp.mpc(1, bend * y / (2 * d))
            return f, f / s

        first = term(mpf(0))
        sums, h, stride, old = [f.real / 2 for f in first], width / 2, 1, None
        while True:  # trapezoid rule; halving the step squares the error
            n = 1
            while abs((new := term(n * h))[0]) > 1e-23 * abs(first[0]):
                sums, n = [a + f.real for a, f in zip(sums, new, strict=False)], n + stride
            pdf, tail = (a * h / mp.pi for a in sums)
            if old and abs(pdf / old[0] - 1) + abs(tail / old[1] - 1) < 1e-10:
                return (mp.log(pdf), tail, 1 - tail) if left else (mp.log(pdf), 1 + tail, -tail)
            old, h, stride = (pdf, tail), h / 2, 2

    def check_values(self, x: mpf) -> Values:
        b, c = self.b, abs(self.c)
        lost = int(min(0.14 * b + 3 * mp.sqrt(b), -b * mp.log10(mp.tanh(c / 2))))
        cheap = lost < 100
        with mp.workdps(100 + lost):
            n, m, coef, root = 0, b / 2, (2 * mp.cosh(c / 2)) ** b, mp.sqrt(x)
            gauss = mp.exp(-m * m / (2 * x) - c * c * x / 2) / (x * mp.sqrt(2 * mp.pi * x))
            ratio, shrink = mp.exp(-(m + 0.5) / x), mp.exp(-1 / x)
            pdf = cdf = mpf(0)
            while True:
                f = coef * m * gauss
                g = cheap and coef * (
                    mp.exp(-m * c) * mp.ncdf((c * x - m) / root) + mp.exp(m * c) * mp.ncdf(-(c * x + m) / root)
                )
                pdf, cdf = pdf + f, cdf + g
                if abs(f) <= 1e-30 * abs(pdf) and abs(f * x) + abs(g) < 1e-65:
                    break
                coef, gauss, ratio = -coef * (n + b) / (n + 1), gauss * ratio, ratio * shrink
                n, m = n + 1, m + 1
            sf = 1 - cdf
        return mp.log(pdf), *((cdf, sf) if cheap else self.values(x, bend=0, offset=0.3)[1:])

    @staticmethod
    def from_cumulants(k: Sequence[mpf]) -> Values:
        return k[0], k[1], k[2] / k[1] ** 1.5, k[3] / k[1] ** 2

    def moments(self) -> Values:
        def cgf(t: mpf) -> mpf:
            return -self.b * mp.log(mp.re(mp.cosh(mp.sqrt(self.c**2 - 2 * t) / 2)))

        return self.from_cumulants([mp.diff(cgf, 0, n) for n in (1, 2, 3, 4)])

    def check_moments(self) -> Values:
        def cumulant(n: int) -> mpf:  # of the sum of Gamma(b) / rate(k)
            def term(k: mpf) -> mpf:
                return (first / (2 * (mp.pi * (k - 0.5)) ** 2 + self.c**2 / 2)) ** n

            total = mp.fsum(term(mpf(k)) for k in range(1, 500)) + mp.sumem(term, [500, inf])
            return self.b * mp.factorial(n - 1) * total / first**n

        first = (mp.pi**2 + self.c**2) / 2
        return self.from_cumulants([cumulant(n) for n in (1, 2, 3, 4)])
