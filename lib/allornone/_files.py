"""Where the packaged data files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel carries data/ inside the package; a checkout keeps it at the top.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1] / "data"
