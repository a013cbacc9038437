"""Write the chapters without their solutions: ``python -m scripts.handouts FOLDER``."""

import sys
from pathlib import Path

import nbformat

from .chapters import ROOT, notebooks, read, tags


def write_handouts(folder: Path) -> None:
    """Copy the glossary, and each notebook with an empty cell in place of each solution."""
    for path in [*notebooks(), *(ROOT / "book").rglob("glossary.md")]:
        target = folder / path.relative_to(ROOT / "book")
        target.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".md":
            target.write_bytes(path.read_bytes())
            continue
        notebook, cells, in_solution = read(path), [], False
        for cell in notebook.cells:
            if "solution" not in tags(cell):
                cells.append(cell)
            elif not in_solution:
                cells.append(nbformat.v4.new_code_cell("# Your answer", id=cell.id))
            in_solution = "solution" in tags(cell)
        notebook.cells = cells
        nbformat.write(notebook, target)


if __name__ == "__main__":
    write_handouts(Path(sys.argv[1]))
    print(f"Handouts are in {sys.argv[1]}")
