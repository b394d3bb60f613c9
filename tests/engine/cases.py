"""Parameter values drawn from each law's own declarations."""

import numpy as np


def typical_values(law, rng, size=None):
    values = {}
    for parameter in law.parameters:
        warp, unwarp = (np.log, np.exp) if parameter.log else (np.positive, np.positive)
        values[parameter.name] = unwarp(rng.uniform(*warp(parameter.typical), size))
    if "lower" in values:
        values["lower"], values["upper"] = np.sort([values["lower"], values["upper"]], axis=0)
    return values


def example(law):
    return law(*(parameter.example for parameter in law.parameters))
