"""A script: a workbook on standard input, to a line of JSON for each visible sheet. It stops past a given size."""

import csv
import io
import json
import sys

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MOST_MEMORY = 300_000_000


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it: 3 for 3.0, and 0.3 for 0.1 + 0.2
    return str(value).replace("\0", "")


def main(room: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for sheet in book.sheets_metadata:
        if room >= 0 and sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
            text = io.StringIO()
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(cell_text, row) for row in rows)
            line = json.dumps([sheet.name, text.getvalue()[: room + 1]])
            room -= len(line) + 1
            print(line)


if __name__ == "__main__":
    main(int(sys.argv[1]))
