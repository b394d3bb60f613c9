"""Text as people paste it, and the signs of the library that it is written for. Every line keeps its number."""

import re

from .brms_table import LONE_ROW
from .forms import forms

#: What word processors, PDFs and web pages put in place of plain characters.
PLAIN = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "−": "-", "∼": "~", "˜": "~", "\xa0": " ", "\ufeff": None}
)
FENCE_OR_PROMPT = re.compile(r"^ {0,8}(?:```.*|>>> |\.\.\. |In \[\d+\]: |> )", re.MULTILINE)
COMMENT = re.compile(r"(?:#|//).*")
#: A Stan or JAGS program that an R or Python script holds in a string.
QUOTED_MODEL = re.compile(
    r"""(?:^|[-=(,])\s{0,200}[rf]?("{3}|'{3}|"|')"""
    r"((?:\s++|(?:#|//)[^\n]{0,300}+){0,40}+(?:functions|data|parameters|model|transformed data)\s*\{.*?)(?:\1|\Z)",
    re.DOTALL,
)
HEADER = r"\bprior[\s|]+class[\s|]+coef\b"
BUGS_LAW = r"~\s*(?:T\(\s*)?d(?!irichlet)[a-z0-9.]+\s*\("
#: A library is a candidate if the text has all of these.
SIGNS = {
    "brms": [r"\b(?:set_prior|prior|prior_|prior_string)\(\s*(?:[\"'~]|\w+\s*[(=])|" + HEADER],
    "PyMC": [
        r"\b(?:pm|pymc3?)\.[A-Z]|\bfrom pymc3? import|\b[A-Z]\w+\(\s*[\"']\w+[\"'],\s*(?:mu|alpha|sigma|nu)\b"
        r"|\bPrior\(\s*[\"']"
    ],
    "NumPyro": [r"\b(?:dist|distributions)\.[A-Z]|\bsample\(\s*f?[\"']"],
    "JAGS": [BUGS_LAW, r"\bmodel\s*\{|\bnimbleCode\b|\)\s*[TI]\s*\("],
    "rethinking": [r"\b(?:alist|quap|ulam|map2stan)\s*\(|_draws <- function\(n\)"],
    "Stan": [r"\b(?:parameters|quantities)\s*\{|\btarget\s*\+=|<\s*(?:lower|upper)\s*=[^>\n]{1,80}>"],
}
#: These count only if none of those is there, since a model's script often has them too.
WEAKER_SIGNS = {
    "SciPy": [r"\bscipy\b|\bstats\.[a-zA-Z]"],
    "priors": [r"\bfrom priors import|\bpriors\.[A-Z]"],
    "JAGS": [BUGS_LAW, r"\bfor\s*\(|\bpow\s*\("],
    "Stan": [rf"(?!{BUGS_LAW})~\s*[a-z_0-9]+\s*\(.{{0,200}};"],
}
#: For text with no sign at all, each with the library whose names it uses.
CANDIDATES = {name: name for name in ("Stan", "PyMC", "NumPyro", "SciPy", "JAGS", "priors")} | {"rethinking": "R"}


def cleaned(text: str) -> str:
    text = re.sub(r"\r\n?", "\n", text).translate(PLAIN)
    if re.search(r"^> ", text, re.MULTILINE):  # R's console, which goes on with a plus
        text = re.sub(r"^\+ ", "  ", text, flags=re.MULTILINE)
    if quoted := re.fullmatch(r"""(\s*+)["'`]([^"'`]++)["'`]\s*+""", text):
        return quoted[1] + quoted[2]
    return FENCE_OR_PROMPT.sub("", text)


def likely_libraries(text: str) -> list[str]:
    code = COMMENT.sub(lambda comment: comment[0] if re.search(HEADER, comment[0]) else "", text)
    for signs in (SIGNS, WEAKER_SIGNS):
        if found := [library for library in signs if all(re.search(sign, code) for sign in signs[library])]:
            return found
    if re.search(LONE_ROW, text):
        return ["brms"]
    # A law that only one of these two has settles which it is.
    used = set(re.findall(r"~\s*(d\w+)\s*\(", code))
    only = {"JAGS": forms("JAGS").keys() - forms("R"), "rethinking": forms("R").keys() - forms("JAGS")}
    if settled := [library for library in only if used & only[library]]:
        return settled
    called = set(re.findall(r"\b(\w++)(?:\.\w++)?\s*\(", code))
    called |= {f"d{name[1:]}" for name in called if name.startswith("r")}  # R's samplers
    known = [library for library, spelt in CANDIDATES.items() if called & forms(spelt).keys()]
    return known or (["JAGS", "rethinking"] if re.search(BUGS_LAW, code) else ["Stan"])


def unquoted(text: str, keep_script: bool) -> str:
    """With any programs that it holds in strings set free."""
    pieces = []
    position = 0
    for match in QUOTED_MODEL.finditer(text):
        before = text[position : match.start(1)]
        pieces += [before if keep_script else "\n" * before.count("\n"), match[2]]
        position = match.end()
    return "".join([*pieces, text[position:] if keep_script or not pieces else ""])
