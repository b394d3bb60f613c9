"""The table that brms prints for `get_prior` and `prior_summary`, as it is or as a web page has spaced it."""

import re
from dataclasses import dataclass
from itertools import takewhile

COLUMNS = {"prior", "class", "coef", "group", "resp", "dpar", "nlpar", "bound", "lb", "ub", "tag", "source"}
#: What knitr and reprex put before their output.
MARGIN = re.compile(r"^ *(##|#>|#)( ?)")
#: A prior, which has spaces within its brackets, or any other word.
CELL = re.compile(r"\b\w+\((?:[^()]|\([^()]*\))*+\)\S*|\S+")
#: A row that was copied without its header.
LONE_ROW = re.compile(
    r"^[ \t#>\d]{0,80}(?!if|for|function)(?:[a-z_]+\([^()\n]*\)|\(flat\))[ \t]+"
    r"(?:b|Intercept|sd|sds|sigma|cor|L|nu|shape|phi|zi|hu|simo)(?:[ \t][^~=;\n]*)?$",
    re.MULTILINE,
)
SOURCES = {"default", "user", "(vectorized)", "(unknown)"}
#: Classes whose rows belong to a grouping factor.
GROUPED = {"sd", "cor", "L"}
#: What a fitted model calls the Cholesky factors of these classes.
FACTORS = {"L": "cor", "Lrescor": "rescor", "Lme": "corme"}


@dataclass
class Row:
    line: int
    source: str
    cells: dict[str, str]
    given_name: str = ""

    def __getitem__(self, column: str) -> str:
        cell = self.cells.get(column, "")
        return "" if cell in ("<NA>", "NA") else cell

    @property
    def role(self) -> str:
        return FACTORS.get(self["class"], self["class"])

    @property
    def name(self) -> str:
        """Close to what brms calls the draws: b_age, sd_patient__Intercept."""
        stem = "_".join(filter(None, [self.role, self["group"], self["dpar"], self["resp"], self["nlpar"]]))
        joint = "__" if self["group"] else "_"
        return self.given_name or joint.join(filter(None, [stem, self["coef"]]))

    @property
    def place(self) -> tuple[str, ...]:
        return tuple(self[column] for column in ("class", "resp", "dpar", "nlpar", "group", "coef"))

    def parents(self) -> list[tuple[str, ...]]:
        """The places from which it inherits, the nearest first."""
        kind, resp, dpar, nlpar, group, _ = self.place
        return [(kind, resp, dpar, nlpar, group, ""), (kind, resp, dpar, nlpar, "", "")]


def tables(text: str) -> tuple[list[list[Row]], str]:
    """The rows of each table, and the text with their lines emptied."""
    original = text.split("\n")
    lines = [MARGIN.sub("", line).replace("|", "\t") for line in original]
    found: list[list[Row]] = []
    lone = []
    i = 0
    while i < len(lines):
        heads = lines[i].split()
        body = []
        if heads[:2] == ["prior", "class"]:
            body = list(takewhile(_is_row, (lines[k] for k in range(i + 1, len(lines)))))
            rows = [(k, line) for k, line in enumerate(body, i + 2) if line.strip(" \t:-")]  # not Markdown's rule
            found.append([Row(k, line, _first_cells(lines[i], line)) for k, line in rows])
        elif found and heads and COLUMNS.issuperset(heads):  # R wraps a wide table, and goes on with its other columns
            body = lines[i + 1 : i + 1 + len(found[-1])]
            for row, line in zip(found[-1], body, strict=False):
                row.cells |= _aligned(_ends(lines[i]), _ends(line), 0)
        elif LONE_ROW.match(lines[i]):
            lone.append(Row(i + 1, lines[i], _first_cells("", lines[i])))
        else:
            i += 1
            continue
        original[i : i + 1 + len(body)] = [""] * (1 + len(body))
        i += 1 + len(body)
    return [*found, lone], "\n".join(original)


def _is_row(line: str) -> bool:
    words = line.split()
    return bool(words) and not COLUMNS.issuperset(words) and not re.search(r"<-|~|prior\w*\(|^\s*>", line)


def _ends(line: str) -> dict[int, str]:
    """Each cell, by the column at which it ends."""
    return {match.end(): match[0] for match in CELL.finditer(line)}


def _first_cells(header: str, line: str) -> dict[str, str]:
    """R sets columns flush right. They are measured from the class, since a paste may lose a line's indent."""
    if "\t" in header and header.count("\t") == line.count("\t"):
        return {head.strip(): cell.strip() for head, cell in zip(header.split("\t"), line.split("\t"), strict=True)}
    heads = _ends(header)
    cells = list(_ends(line).items())
    if len(cells) > 1 and cells[0][1].isdigit():  # the row's number
        del cells[0]
    prior = cells.pop(0)[1] if len(cells) > 1 and "(" in cells[0][1] else ""
    placed = _aligned(heads, dict(cells), list(heads)[1] - cells[0][0]) if heads else {}
    if len(placed) < len(cells) or "  " not in header + line:
        placed = _unaligned([word for _, word in cells])
    if bound := placed.get("bound"):  # before brms 2.17
        placed |= {f"{end[0]}b": value for end, value in re.findall(r"(lower|upper)=([^,>]+)", bound)}
    return placed | {"prior": prior}


def _aligned(heads: dict[int, str], cells: dict[int, str], shift: int) -> dict[str, str]:
    return {heads[end + shift]: cell for end, cell in cells.items() if end + shift in heads}


def _unaligned(words: list[str]) -> dict[str, str]:
    """With the spacing gone, a cell is known by its kind. A lone bound is taken to be the lower."""
    kind, *rest = [word for word in words if word not in SOURCES] or [""]
    is_bound = re.compile(r"-?[0-9.]+(e[-+]?[0-9]+)?|<?NA>?").fullmatch
    labels = [word for word in rest if not is_bound(word)]
    cells = dict(zip(("lb", "ub"), filter(is_bound, rest), strict=False))
    if kind in GROUPED and labels:
        cells["group"] = labels.pop()
    return cells | {"class": kind, "coef": "_".join(labels)}
