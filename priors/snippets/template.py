"""Put a law's values into a template, spelt as one language spells them."""

from string import Template

from ..arrays import Array
from ..distribution import Distribution


def fill(template: str, law: Distribution, name: str, infinity: str = 'float("inf")', vector: str = "[{}]") -> str:
    """Every digit is kept. A number is a real unless it has to be whole, so that no language divides integers."""

    def spell(value: Array, whole: bool) -> str:
        if value.ndim:
            return vector.format(", ".join(spell(entry, whole) for entry in value))
        if whole:
            return str(int(value))
        return repr(float(value)).replace("inf", infinity)

    values = {p.name: spell(law.values[p.name], p.domain.whole) for p in law.parameters}
    return Template(template).substitute(values, name=name)
