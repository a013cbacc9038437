"""Carry alt text and roles from a notebook's outputs into the document, and size PDF tables."""

from typing import Any

from docutils import nodes
from myst_nb.core.render import MimeData, NbElementRenderer
from sphinx import addnodes
from sphinx.application import Sphinx

_render = NbElementRenderer.render_mime_type
_LINE = 95  # characters that fit across a table in the PDF


def _render_with_metadata(self: NbElementRenderer, data: MimeData) -> list[nodes.Element]:
    rendered = _render(self, data)
    if alt := data.output_metadata.get(data.mime_type, {}).get("alt"):
        rendered[0]["alt"] = alt
    if role := data.output_metadata.get("role"):
        return [nodes.container("", *rendered, classes=[f"book-{role}"])]
    return rendered


def _latex(code: str) -> nodes.raw:
    return nodes.raw("", code, format="latex")


def _column_widths(table: nodes.table) -> str:
    """Give each column room for its longest word, and share the rest by length of text."""
    rows = [[cell.astext() for cell in row] for row in table.findall(nodes.row)]
    columns = list(zip(*rows, strict=True))
    least = [3 + max(len(word) for cell in c for word in [*cell.split(), ""]) for c in columns]
    extra = [3 + max(map(len, c)) - low for c, low in zip(columns, least, strict=True)]
    extra = [min(more, 60) for more in extra]
    share = min(1, max(_LINE - sum(least), 0) / max(sum(extra), 1))
    widths = [low + round(share * more) for low, more in zip(least, extra, strict=True)]
    return "".join(rf"\X{{{width}}}{{{max(sum(widths), _LINE)}}}" for width in widths)


def _typeset(app: Sphinx, tree: nodes.document, name: str) -> None:
    if app.builder.format != "latex":
        return
    for table in list(tree.findall(nodes.table)):
        table["classes"].append("longtable")
        columns: Any = addnodes.tabular_col_spec(spec=_column_widths(table))
        place = table.parent.index(table)
        table.parent[place : place + 1] = [_latex(r"{\footnotesize"), columns, table, _latex("}")]
    for box in list(tree.findall(nodes.container)):
        if "book-caption" in box["classes"]:
            box[:] = [_latex(r"\begin{bookcaption}"), *box.children, _latex(r"\end{bookcaption}")]
    for image in tree.findall(nodes.image):
        image["width"], image["align"] = "72%", "center"


def setup(app: Sphinx) -> None:
    """Connect the hooks. MyST-NB passes on only an image's size, so its renderer is wrapped."""
    NbElementRenderer.render_mime_type = _render_with_metadata  # type: ignore[method-assign]
    app.connect("doctree-resolved", _typeset)
