"""Open text files, workbooks, JSON and DataFrames as a header and a stream of rows.

Rows are streamed and never padded, so one long row among many short ones costs only its length.
"""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO, StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any
from warnings import catch_warnings
from zipfile import BadZipFile, ZipFile

import pandas as pd
from charset_normalizer import from_bytes

from .columns import find_header
from .errors import ReadError, listing
from .options import Options, text

MAX_BYTES = 200_000_000
MAX_TRIALS = 5_000_000
_TOP = 60  # rows searched for the header
# Left to choose among every code page, the detector reads short Western files as Central European.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]

Rows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    """A header and numbered rows. ``unit`` is what the numbers count, for messages."""

    name: str
    unit: str
    header: list[str]
    rows: Rows
    form: str
    titles: int = 0

    def place(self, number: int, column: int | None = None) -> str:
        """Where a row is, or a cell."""
        cell = "" if column is None else f", column {text([*self.header, 'file'][column])!r}"
        return f"{self.name}, {self.unit} {number}{cell}"


def check_size(name: str, size: int, limit: int, unit: str) -> None:
    """Refuse input that is past a limit."""
    if size > limit:
        raise ReadError(f"{name}: over the limit of {limit:,} {unit}", "analyse it in parts")


def _filled(rows: Sequence[Sequence[str]]) -> int:
    return sum(any(map(text, row)) for row in rows)


def _decode(path: Path, options: Options) -> tuple[str, str]:
    choices = [options.encoding] if options.encoding else _ENCODINGS
    match = from_bytes(path.read_bytes(), cp_isolation=choices, threshold=10).best()
    if match is None:
        remedy = "save it as CSV in UTF-8, or name its encoding, as in {encoding}"
        raise ReadError(f"{path}: not text in {listing(choices)}", remedy, encoding="cp1250")
    return str(match).removeprefix("\ufeff"), match.encoding.replace("_", "-")


def _delimited(path: Path, options: Options) -> Table:
    content, encoding = _decode(path, options)
    check_size(str(path), content.count("\n") - _TOP, MAX_TRIALS, "trials")
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))  # stimuli can be whole images
    lines = StringIO(content, newline="")
    top = list(islice(lines, _TOP))

    def rows(source: Iterable[str], delimiter: str, skipped: int, strict: bool) -> Rows:
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=strict)
        number = skipped + 1
        try:
            for row in reader:
                yield number, row
                number = skipped + reader.line_num + 1
        except csv.Error as error:
            problem = f"{path}, line {number}: not valid CSV ({error})"
            raise ReadError(problem, "check its quotation marks") from None

    separators = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
    present = [x for x in separators if any(x in line for line in top)] or [","]
    split = {x: [row for line in top for _, row in rows([line], x, 0, False)] for x in present}
    found = {x: find_header(split[x], options) for x in present}
    best = max(present, key=lambda x: found[x][:2])
    at = found[best][2]
    body = rows(chain(top[at:], lines), best, at, True)
    form = f"{encoding} text, separated by {separators[best]}"
    return Table(str(path), "line", next(body, (0, []))[1], body, form, _filled(split[best][:at]))


def _json(path: Path, options: Options) -> Table:
    try:
        records = json.loads(_decode(path, options)[0])
    except json.JSONDecodeError as error:
        raise ReadError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from None
    records = records.get("trials") if isinstance(records, dict) else records
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise ReadError(f"{path}: not a list with one object for each trial, as jsPsych saves")
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    cells = ([record.get(key, "") for key in keys] for record in records)
    rows = (["null" if cell is None else text(cell) for cell in row] for row in cells)
    return Table(str(path), "record", keys, enumerate(rows, 1), "JSON")


def _workbook(path: Path, options: Options) -> Table:
    from openpyxl import load_workbook  # slow to import, and only workbooks need it

    def rows(sheet: Any) -> Rows:
        sheet.reset_dimensions()
        try:
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                yield number, [text(cell) for cell in row]
        except (BadZipFile, SyntaxError):
            raise ReadError(f"{path}: sheet {sheet.title!r} is damaged") from None

    try:
        with closing(ZipFile(path)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        check_size(str(path), unpacked, MAX_BYTES, "bytes when unpacked")
        with catch_warnings(action="ignore"):  # about styles, which are not read
            book = load_workbook(BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (BadZipFile, KeyError, OSError, SyntaxError):
        raise ReadError(f"{path}: not an xlsx workbook", "save it as xlsx or CSV") from None
    tops = {x.title: [row for _, row in islice(rows(x), _TOP)] for x in book.worksheets}
    found = {title: find_header(top, options) for title, top in tops.items() if _filled(top)}
    likely = [title for title in found if found[title][0]] or list(found)
    if options.sheet is not None:
        likely = [title for title in found if title.casefold() == options.sheet.casefold()]
    if not found:
        raise ReadError(f"{path}: there are no trials")
    if len(likely) != 1:
        problem = f"{path}: the sheets with data are {listing(list(found))}"
        raise ReadError(problem, "choose one, as in {sheet}", sheet=(likely or list(found))[0])
    title, at = likely[0], found[likely[0]][2]
    body, form = islice(rows(book[title]), at + 1, None), f"sheet {title!r} of {len(tops)}"
    return Table(str(path), "row", tops[title][at], body, form, _filled(tops[title][:at]))


def open_table(source: Path | pd.DataFrame, options: Options) -> Table:
    """Open a DataFrame, or a file according to its extension."""
    if isinstance(source, pd.DataFrame):
        check_size("DataFrame", len(source), MAX_TRIALS, "trials")
        levels = [x for x in source.index.names if x is not None and x not in source.columns]
        frame = source.reset_index(levels) if levels else source
        header = [" ".join(map(text, x)) if isinstance(x, tuple) else text(x) for x in frame]
        rows = ([text(cell) for cell in row] for row in frame.itertuples(index=False, name=None))
        return Table("DataFrame", "row", header, enumerate(rows, 1), "a table in memory")
    suffix = source.suffix.lower()
    if suffix in (
        ".xls",
        ".ods",
        ".sav",
        ".mat",
        ".rds",
        ".rda",
        ".edat2",
        ".edat3",
        ".zip",
        ".gz",
    ):
        raise ReadError(f"{source}: {suffix} files are not read", "save it as CSV or xlsx")
    openers = {".json": _json, ".xlsx": _workbook, ".xlsm": _workbook}
    return openers.get(suffix, _delimited)(source, options)
