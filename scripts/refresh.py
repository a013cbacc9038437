"""Execute notebooks and store their outputs: ``python -m scripts.refresh [NOTEBOOK ...]``."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from .chapters import HIDDEN, notebooks


def refresh(path: Path) -> None:
    """Rerun one notebook in place, leaving no timings or version numbers in it."""
    notebook = nbformat.read(path, as_version=4)
    resources = {"metadata": {"path": str(path.parent)}}
    client = NotebookClient(
        notebook, record_timing=False, coalesce_streams=True, resources=resources
    )
    client.execute()
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        # The site reads tags; JupyterLab folds a cell by its own metadata.
        tags = set(cell.metadata.get("tags", []))
        cell.metadata.pop("jupyter", None)
        if tags & HIDDEN:
            cell.metadata.jupyter = {"source_hidden": True}
        if "solution" in tags and cell.cell_type == "code":
            cell.metadata.jupyter = {"source_hidden": True, "outputs_hidden": True}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for chosen in [Path(name) for name in sys.argv[1:]] or notebooks():
        print(chosen)
        refresh(chosen)
