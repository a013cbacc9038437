"""Where the notebooks are, and what their cell tags mean."""

from pathlib import Path

ROOT = Path(__file__).parents[1]

#: Tags of cells whose source is folded or left out.
HIDDEN = {"hide-input", "remove-input", "remove-cell", "solution"}


def notebooks() -> list[Path]:
    """Every notebook of the book."""
    found = (ROOT / "book").rglob("*.ipynb")
    return sorted(path for path in found if ".ipynb_checkpoints" not in path.parts)
