"""A reading error that spells its remedy for Python and for the command line."""

import shlex
from collections.abc import Callable, Sequence
from typing import Any


def _keyword(name: str, value: Any) -> str:
    return f"{name}={value!r}"


def _flag(name: str, value: Any) -> str:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return flag
    if isinstance(value, dict):
        value = [f"{key}={meaning}" for key, meaning in value.items()]
    values = value if isinstance(value, list) else [value]
    return " ".join(flag + ("=" if x.startswith("-") else " ") + shlex.quote(x) for x in values)


class ReadError(ValueError):
    """A table that cannot be read without guessing. The message is one line.

    Attributes
    ----------
    command_line
        The same message, with its options spelled as ``allornone analyze`` takes them.

    Examples
    --------
    >>> error = ReadError("a.csv: 1 may be an error", "if so, use {one_means}", one_means="error")
    >>> print(error)
    a.csv: 1 may be an error; if so, use one_means='error'
    >>> print(error.command_line)
    a.csv: 1 may be an error; if so, use --one-means error
    """

    def __init__(self, problem: str, remedy: str = "", **options: Any) -> None:
        def message(spell: Callable[[str, Any], str]) -> str:
            spelled = {
                name: " or ".join(spell(name, x) for x in (v if isinstance(v, tuple) else [v]))
                for name, v in options.items()  # a tuple holds alternatives
            }
            advice = remedy.format_map(spelled)
            return " ".join((f"{problem}; {advice}" if advice else problem).split())

        super().__init__(message(_keyword))
        self.command_line = message(_flag)


def listing(names: Sequence[str], most: int = 8) -> str:
    """The first few names, quoted, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(repr(name[:40]) for name in names[:most]) + more
