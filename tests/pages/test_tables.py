"""Tables as people really save and paste them."""

import numpy as np
import pytest

from priors.tables.limits import MOST_BYTES, MOST_ROWS
from priors.tables.reader import read_sheet

CLEAN = "study,estimate,se\nMüller,1.5,0.25\nŠkoda – café,-2,1\nC,1200.5,3e-2\n"
VARIANTS = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "pipes with spaces": CLEAN.replace(",", " | "),
    "quoted decimal commas": 'study,estimate,se\nMüller,"1,5","0,25"\nŠkoda – café,-2,1\nC,"1.200,5","3e-2"\n',
    "thousands and a typographic minus": CLEAN.replace("1200.5", '"1,200.5"').replace("-2,", "−2,"),
    "a title and blank rows": "Results, by study\n\n,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "a title with a year": "Trial data 2024;;\nsep=;\n" + CLEAN.replace(",", ";"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "no header": CLEAN.partition("\n")[2],
    "raised points": CLEAN.replace(".", "·"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "Markdown": "| study | estimate | se |\n|:--|--:|--:|\n"
    + "".join(f"| {line} |\n" for line in CLEAN.replace(",", " | ").splitlines()[1:]),
    "lined up with spaces": CLEAN.replace(",", "   "),
    "single spaces": CLEAN.replace(",", " "),
    "a row of units": CLEAN.replace("se\n", "se\n,(kg),(kg)\n"),
    "a title with numbers": "Exported,2024,by me\n" + CLEAN,
    "a Markdown fence": f"```csv\n{CLEAN}```",
    "groups above the header": "Source,Result,\n" + CLEAN,
    "full-width digits": CLEAN.replace("1.5", "１．５"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
}


def contents(data, **options):
    sheet = read_sheet(data.encode() if isinstance(data, str) else data)
    return sheet.texts(0), sheet.numbers(1, **options).tolist(), sheet.numbers(2, **options).tolist()


@pytest.mark.parametrize("data", [CLEAN, *VARIANTS.values()], ids=["clean", *VARIANTS])
def test_every_form_gives_the_same_table(data):
    assert contents(data) == (["Müller", "Škoda – café", "C"], [1.5, -2, 1200.5], [0.25, 1, 0.03])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a;y;se\nA;1,234;5\nB;2;6", "Row 2, column “y”: “1,234” could be 1234 or 1.234. Choose the decimal mark"),
        ("a\ty\tse\nA\t1.234\t5\nB\t2\t6", "could be 1.234 or 1234"),
        ("A,1,\nB,1,3\nC,1,2", "Row 2 has 3 cells, but row 1 has 2"),
        ('a,y,se\nA,"1,234","1,100"\nB,2,3', "could be 1234 or 1.234"),
        ("a,y,se\nA,5%,2%\nB,1%,3%", "Row 2, column “y”: “5%” is not a number"),
        ("a,y,se\nA,1,5,0,2\nB,2,5,0,3", "Row 2 has 5 cells, but row 1 has 3. If the numbers have decimal commas"),
        ('a,y,se\n"A,1,2\nB,3,4\nC",5,6\nD,7,8', "quotation mark is never closed"),
        ("a,y,se\n", "no rows of numbers"),
        (" \n\n", "empty"),
        (b"PK\x03\x04\x14\x00\x00\x00\x81\x8d", "workbook cannot be read"),
        (b"\x89PNG\0\0", "neither a text table nor a workbook"),
        ("a;y;se\nA;0,5;1\nB;1.234;1", "Row 3, column “y”: “1.234” does not fit its column, which has the comma"),
        ("a;y;se\nA;0,5;1\nB;0,7;1\nC;0.2;1", "Row 4, column “y”: “0.2” does not fit"),
        ("a\ty\tse\nA\t1.234\t0.5\nB\t1,386\t0.5", "Row 3, column “y”: “1,386” does not fit"),
        ("Study name of trial Y SE\nA 1 2\nB 3 4", "Spaces do not show which cell"),
        (b"1" * (MOST_BYTES + 100_000), "10.1 MB, and the limit is 10 MB"),
        ("a,1,2\n" * (MOST_ROWS + 1), "more than 50,000 rows"),
        ("1," * 500, "more than 200 columns"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faults_are_named(data, message):
    with pytest.raises(ValueError, match=message):
        contents(data)


@pytest.mark.parametrize(
    "text",
    [
        "a y se\nA 1,5 2\nB 3,5 4,0",
        "a,y,se\nA; 1999,1.5,2\nB; 2000,3.5,4",
        "Smith 1999, 1.5, 2\nJones 2000, 3.5, 4",
        '"y" "se"\n"1" 1.5 2\n"2" 3.5 4',
        ",0,1\n0,1.5,2\n1,3.5,4",
    ],
)
def test_layouts_that_could_be_split_or_headed_in_two_ways(text):
    assert contents(text)[1:] == ([1.5, 3.5], [2, 4])


def test_valid_utf8_is_never_taken_for_a_windows_encoding():
    assert contents("study,y,se\nMüller,0.35,0.12\nJosé,−1.25,0.5\n")[:2] == (["Müller", "José"], [0.35, -1.25])


def test_an_ambiguous_mark_is_settled_by_other_cells_or_by_choice():
    assert contents("a;y;se\nA;1,234;0,5\nB;2;6")[1] == [1.234, 2]
    assert contents("a;y;se\nA;1,234;5\nB;2;6", decimal=".")[1] == [1234, 2]


def test_the_row_limit_is_inclusive():
    assert len(contents("a,y,se\n" + "a,1,2\n" * MOST_ROWS)[0]) == MOST_ROWS


def test_random_tables_survive_any_way_of_saving():
    rng = np.random.default_rng(0)
    names = ["Ærø", "São Paulo", "O'Neil", 'the "big" one', "a, b; c", "=1+1", "2001a", "Zürich"]
    for _ in range(150):
        separator, mark = [(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", ".")][rng.integers(5)]
        n = rng.integers(2, 9)
        labels, values = rng.choice(names, n).tolist(), (rng.normal(size=(2, n)) * 10.0 ** rng.integers(-1, 5)).round(2)
        quoted = ['"' + label.replace('"', '""') + '"' for label in labels]
        lines = [
            separator.join([label, *(f"{v:.2f}".replace(".", mark) for v in pair)])
            for label, pair in zip(quoted, values.T, strict=True)
        ]
        lines = ["My title"] * rng.integers(2) + [separator.join(["Name", "Y", "SE"])] * rng.integers(2) + lines
        text = str(rng.choice(["\n", "\r\n", "\n\n"])).join(lines)
        assert contents(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))) == (
            labels,
            *values.tolist(),
        ), text


def test_random_bytes_give_a_table_or_a_message():
    rng, outcomes = np.random.default_rng(1), set()
    for _ in range(600):
        try:
            sheet = read_sheet(bytes(rng.choice(list(b'12.,;\t\n\n\r" a-\xe9'), rng.integers(30)).tolist()))
        except ValueError as error:
            outcomes.add(str(error).split()[0])
        else:
            outcomes.add("read")
            assert {len(sheet.texts(i)) for i in range(len(sheet.names))} == {len(sheet)}
    assert outcomes <= {"read", "Row", "The", "There", "In", "Spaces", "This"}
    assert "read" in outcomes
