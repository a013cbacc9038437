"""Carry alt text and roles from a notebook's outputs into the document."""

from docutils import nodes
from myst_nb.core.render import MimeData, NbElementRenderer
from sphinx.application import Sphinx

_render = NbElementRenderer.render_mime_type


def _render_with_metadata(self: NbElementRenderer, data: MimeData) -> list[nodes.Element]:
    rendered = _render(self, data)
    if alt := data.output_metadata.get(data.mime_type, {}).get("alt"):
        rendered[0]["alt"] = alt
    if role := data.output_metadata.get("role"):
        return [nodes.container("", *rendered, classes=[f"book-{role}"])]
    return rendered


def setup(app: Sphinx) -> None:
    """MyST-NB passes on only an image's size, so wrap its renderer."""
    NbElementRenderer.render_mime_type = _render_with_metadata
