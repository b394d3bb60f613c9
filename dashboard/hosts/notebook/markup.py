"""Words and tables as HTML. All text is escaped, since some of it is the user's."""

from html import escape
from typing import Any

import panel as pn

from dashboard.kit.cards import Code, Table

CELL = "style='padding: 0.1em 0.6em; text-align: right'"


def text_pane(**options: Any) -> Any:
    return pn.pane.HTML(disable_math=True, **options)


def paragraph(text: str, tag: str = "p") -> str:
    return f"<{tag} style='margin: 0.2em 0; max-width: 60em'>{escape(text)}</{tag}>" if text else ""


def table_html(table: Table) -> str:
    head = "".join(f"<th {CELL}>{escape(cell)}</th>" for cell in table.head)
    rows = "".join(f"<tr>{''.join(f'<td {CELL}>{escape(cell)}</td>' for cell in row)}</tr>" for row in table.rows)
    return f"{paragraph(table.title, 'h4')}<table class='tex2jax_ignore'><tr>{head}</tr>{rows}</table>"


def code_html(code: Code) -> str:
    folds = (
        f"<details><summary>{escape(library)}</summary><pre>{escape(text)}</pre></details>"
        for library, text in code.snippets.items()
    )
    return paragraph(code.title, "h4") + "".join(folds)
