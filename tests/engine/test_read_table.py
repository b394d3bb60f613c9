"""Columns by name, workbooks, and what reading costs."""

import io
import sys
import tracemalloc
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from priors.tables.files import read_studies, read_table
from priors.tables.reader import read_sheet
from priors.tables.regression import Terms, read_regression

from .test_read_studies import SAMPLES, sample


def test_columns_are_numbers_or_strings():
    table = read_table(b"name,dose,pot,name\nA,1.5,5,x\nNA,,GRND,y\nC,2,GRND,z\nD,3,7,w")
    assert list(table) == ["name", "dose", "pot", "name (2)"]
    assert_array_equal(table["dose"], [1.5, np.nan, 2, 3])
    assert (table["name"].tolist(), table["pot"].tolist()) == (["A", "", "C", "D"], ["5", "GRND", "GRND", "7"])


def test_a_dash_is_a_result_beside_a_plus_and_case_counts_where_it_is_all_that_differs():
    text = b"result,gene,smoker\n-,AA,no\n+,Aa,Yes\n-,aa,yes\n+,aa,No\n+,AA,-\n-,Aa,no"
    assert read_table(text)["result"].tolist() == list("-+-++-")
    design = read_regression(read_sheet(text), Terms((("response", 0),))).design(left_out=[4])
    assert design.y.tolist() == [0, 1, 0, 1, 0]
    assert list(design.names[1:]) == ["gene = Aa", "gene = aa", "smoker = yes"]


def test_the_header_is_found_below_two_titles():
    assert {name: column[0] for name, column in read_table(sample("11")).items()} == {"x": 1, "n": 20, "y": 4}


def test_a_category_named_total_is_kept():
    assert len(read_table(str(sample("26")))["surgery"]) == 6


def test_a_last_row_of_sums_is_left_out_in_any_language():
    table = b"Gruppe,n,y\na,10,1\nb,20,5\nc,15,2\nZusammen,45,8"
    assert read_table(table)["n"].tolist() == [10, 20, 15]
    assert len(read_table(table, keep_total=True)["n"]) == 4
    assert len(read_table(b"x,y\n1,1\n2,2\n3,3")["x"]) == 3


def test_a_slip_among_numbers_is_named_unless_the_column_is_text():
    with pytest.raises(ValueError, match=r"Row 3, column “yi”: “-1,386”.*text=\['yi'\]"):
        read_table(sample("19"))
    assert read_table(sample("19"), text=["yi"])["yi"][1] == "-1,386"


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("libreoffice-*")), ids=lambda path: path.name)
def test_files_that_libreoffice_saved(path):
    """Saved by LibreOffice 7.4 in English and German settings, with a title, thousands marks and a row of sums."""
    studies = read_studies(path)
    assert studies.labels == ["Müller 2004", "Ødegård 2009", "Smith, Jones 2011", "García 2015"]
    assert studies.columns["n1"].tolist() == [1250, 12040, 85, 2310]
    assert_allclose(np.exp(studies.y[1]), 104 * 11849 / (131 * 11936))


def altered(change):
    """A workbook that LibreOffice saved, with its parts changed."""
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(SAMPLES / "libreoffice-en.xlsx") as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, content in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, content)
    return packed.getvalue()


FIRST, SECOND = (f"xl/worksheets/sheet{i}.xml" for i in (1, 2))


def test_one_of_several_sheets_has_to_be_chosen():
    book = altered(lambda parts: parts | {SECOND: parts[FIRST].replace(b"<v>1250</v>", b"<v>999</v>")})
    with pytest.raises(ValueError, match="sheet= to choose a table: “Trials”, “Notes”"):
        read_table(book)
    assert read_table(book, sheet="Notes")["Treated total"][0] == 999


def test_the_size_limit_is_on_what_a_workbook_unpacks_to():
    with pytest.raises(ValueError, match=r"unpacks to 11\.0 MB, and the limit is 10 MB"):
        read_table(altered(lambda parts: parts | {FIRST: parts[FIRST] + b" " * 11_000_000}))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_a_cell_far_beyond_the_table_is_refused_rather_than_filled_up_to():
    far = b'<row r="900000"><c r="CV900000"><v>1</v></c></row></sheetData>'
    with pytest.raises(ValueError, match="a cell far beyond its table"):
        read_table(altered(lambda parts: parts | {FIRST: parts[FIRST].replace(b"</sheetData>", far)}))


def test_peak_memory_is_within_eight_times_the_file():
    table = ("study,y,se" + ",other" * 30 + "\n😀,1,1" + ",12" * 30).encode()
    table += b"".join(b"\nS%d,%d,1" % (i, i) + b",12" * 30 for i in range(8000))
    read_studies(table[:2000].rpartition(b"\n")[0])  # imports are no part of it
    tracemalloc.start()
    studies = read_studies(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(studies.y) == 8001
    assert len(table) + peak < 8 * len(table)
