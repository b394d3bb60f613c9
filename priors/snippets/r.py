"""R: a log density and a sampler."""

from ..distribution import Distribution
from .template import fill


def write(law: Distribution, name: str) -> str:
    spelling = law.spellings.r
    if spelling is None:
        return ""
    if spelling.log_density:
        density = f"${{name}}_logpdf <- function(x) {spelling.log_density}"
    else:
        density = f"# {spelling.missing}"
    draws = f"${{name}}_draws <- function(n) {spelling.draws}"
    return fill(
        "\n".join([*dict.fromkeys(spelling.helpers), density, draws]), law, name, infinity="Inf", vector="c({})"
    )
