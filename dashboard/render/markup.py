"""Words, tables and reports as HTML. All text is escaped, since some of it is the user's."""

from html import escape

from dashboard.kit.cards import Cell, Chart, Code, Report, Table

CELL = "style='padding: 0.1em 0.6em; text-align: right'"
REPORT_STYLE = """
body { font: 16px/1.5 Georgia, serif; color: #1b2129; max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
h1, h2, h4, table, summary { font-family: system-ui, sans-serif; line-height: 1.3 }
h2 { margin: 1.6em 0 0.4em } h4 { padding-top: 0.6em }
table { border-collapse: collapse; margin: 0.4em 0 1em; font-size: 0.9rem; font-variant-numeric: tabular-nums }
table { display: block; overflow-x: auto; font-size: 0.85rem } td + td { white-space: nowrap }
tr { border-bottom: 1px solid #d5dae0 } tr > :first-child { text-align: left !important }
img { max-width: 100%; margin: 0.6em 0; break-inside: avoid }
pre { background: #f3f5f8; padding: 0.7em; white-space: pre-wrap; overflow-wrap: anywhere; font-size: 0.85rem }
"""


def paragraph(text: str, tag: str = "p") -> str:
    return f"<{tag} style='margin: 0.2em 0; max-width: 60em'>{escape(text)}</{tag}>" if text else ""


def table_html(table: Table) -> str:
    head = "".join(_cell(cell, "th") for cell in table.head)
    rows = "".join(f"<tr>{''.join(_cell(cell, 'td') for cell in row)}</tr>" for row in table.rows)
    words = paragraph(table.title, "h4") + "".join(map(paragraph, table.notes))
    return f"{words}<table class='tex2jax_ignore'><tr>{head}</tr>{rows}</table>"


def code_html(code: Code, unfolded: bool = False) -> str:
    fold = "<details open>" if unfolded else "<details>"
    folds = (
        f"{fold}<summary>{escape(library)}</summary><pre>{escape(text)}</pre></details>"
        for library, text in code.snippets.items()
    )
    return paragraph(code.title, "h4") + "".join(folds)


def report_html(report: Report) -> str:
    """A whole document, but for its pictures: each chart is an image with no source yet."""
    body = [f"<h1>{escape(report.title)}</h1>"]
    for heading, parts in report.sections.items():
        body += [f"<h2>{escape(heading)}</h2>", *map(_part, parts)]
    head = f"<meta charset='utf-8'><meta name='viewport' content='width=device-width'><style>{REPORT_STYLE}</style>"
    return f"<!DOCTYPE html><html lang='en'><head>{head}<title>{escape(report.title)}</title></head>{''.join(body)}"


def _part(part: str | Chart | Table | Code) -> str:
    match part:
        case Chart():
            return f"<img alt='{escape(part.title)}'>"
        case Table():
            return table_html(part)
        case Code():
            return code_html(part, unfolded=True)
    return f"<p>{escape(part)}</p>"


def _cell(cell: Cell, tag: str) -> str:
    """Controls and small pictures belong to the served page."""
    return f"<{tag} {CELL}>{escape(cell) if isinstance(cell, str) else ''}</{tag}>"
