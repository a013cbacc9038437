"""Turn rows into trials, and file each under its sequence."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from .columns import FILE, Columns, find_columns
from .errors import ReadError, listing
from .options import Options, loose, text
from .tables import MAX_TRIALS, Table, check_size

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "."}
_SUMMARIES = {"total", "totals", "mean", "average"}
_DIGITS = {"true": "1", "yes": "1", "y": "1", "false": "0", "no": "0", "n": "0"}
_WORDS = dict.fromkeys(["incorrect", "wrong", "error"], "error") | {"correct": "correct"}

Name = tuple[str, ...]
Key = tuple[Name, Name]  # a sequence's group, and its name within the group
Order = tuple[int, ...]
Row = tuple[int, Key, list[str]]
Cell = tuple[int, Key, Order, int, str]  # row number, sequence, trial, column, score


def _whole(word: str) -> int | None:
    try:
        number = float(word.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() and "_" not in word else None


@lru_cache(maxsize=64)
def _code(cell: str) -> str:
    """One spelling for each score: 1, 1.0 and TRUE are all ``"1"``."""
    word = text(cell).casefold()
    return _DIGITS.get(word, word) if _whole(word) is None else str(_whole(word))


def _meanings(one_means: str | None, options: Options) -> dict[str, str]:
    """Whether each known code is "correct", "error", "skip" or "missing"."""
    meanings = dict.fromkeys(_MISSING, "missing") | _WORDS
    if one_means:
        meanings |= {"1": one_means, "0": "error" if one_means == "correct" else "correct"}
    return meanings | {_code(value): meaning for value, meaning in options.recode.items()}


def _unscored(cell: str, place: str) -> ReadError:
    """Why a cell is not a score, and the option that would make it one."""
    if _code(cell) in _MISSING:
        remedy = "say how to treat such trials with {missing}"
        return ReadError(f"{place}: the response is missing", remedy, missing=("skip", "error"))
    if _code(cell) in ("0", "1"):
        problem = f"{place}: the column's name does not say whether 1 is correct or an error"
        return ReadError(problem, "say so with {one_means}", one_means=("correct", "error"))
    problem = f"{place}: {listing([text(cell)])} is not a score"
    choices = tuple({text(cell)[:40]: meaning} for meaning in ("error", "correct", "skip"))
    return ReadError(problem, "say what it means with {recode}", recode=choices)


def _repeated(place: str, name: Name, order: Order, columns: Columns) -> ReadError:
    trial = ".".join(map(str, order))
    remedy = "if another column tells them apart, use {subject} or {group}"
    if columns.trial:
        remedy += ", or {trial} if numbers restart in each block"
    return ReadError(
        f"{place}: {' / '.join(name)!r} already has a trial {trial} "
        f"(other columns: {listing([*columns.unused, 'file'], 5)})",
        remedy + "; to take the rows as they come, use {file_order}",
        subject=[*columns.called(columns.subject), "COLUMN"],
        group="COLUMN",
        trial=["COLUMN", *columns.called(columns.trial)],
        file_order=True,
    )


def _kept_rows(table: Table, columns: Columns, file: str, trials: "Trials") -> Iterator[Row]:
    """The rows that hold trials, each reaching every column in use and ending in ``file``."""
    width, screens = len(table.header), columns.logs_every_screen and not columns.wide
    naming, tidy = columns.group + (columns.subject or [FILE]), cache(text)
    loosen = cache(lambda cell: loose(text(cell)))
    reach = max([*naming, *columns.where, min(columns.score)]) + 1 if columns.wide else width
    counters, tally, blank = set(columns.trial) & set(columns.loops), trials.tally, None

    def wanted(row: list[str]) -> bool:
        values = {i: loosen(row[i]) for i in columns.where}
        trials.offered.update(values.values())
        return all(value in columns.where[i] for i, value in values.items())

    for number, row in table.rows:
        if not "".join(row).strip():
            blank = blank or (number if width == 1 else None)
            continue
        if blank:  # in a lone column of scores, an empty line between two others is an empty score
            yield from ((line, ((), (file,)), ["", file]) for line in range(blank, number))
            blank = None
        if row == table.header:
            tally["repeats of the header left out"] += 1
            continue
        if "".join(row[width:]).strip():
            problem = f"{table.place(number)}: {len(row)} cells under {width} headings"
            raise ReadError(problem, "give each column a heading, and quote any separator")
        row = [*row[:width], *[""] * (reach - len(row)), file]
        names = tuple([tidy(row[i]) for i in naming])
        if columns.where and not wanted(row):
            tally["rows with other values left out"] += 1
        elif screens and not any(row[i].strip() for i in [*columns.score, *counters]):
            tally["unscored screens (such as instructions) left out"] += 1
        elif len(columns.subject) == 1 and names[-1].casefold() in _SUMMARIES:
            tally["rows of totals or means left out"] += 1
        elif "" in names:
            problem = f"{table.place(number, naming[names.index('')])}: the name is blank"
            role = "group" if names.index("") < len(columns.group) else "subject"
            remedy = f"fill it in, or name {role}s by another column with {{{role}}}"
            raise ReadError(problem, remedy, **{role: "COLUMN"})
        else:
            yield number, (names[: len(columns.group)], names[len(columns.group) :]), row


def _long(table: Table, columns: Columns, rows: Iterator[Row]) -> Iterator[Cell]:
    """The one score in each row. Without trial numbers, rows are counted as they come."""
    trial_of = cache(lambda cell: _whole(re.sub(r"(?i)^t(rial)?[ _]?", "", text(cell))))
    seen: Counter[Key] = Counter()
    for number, key, row in rows:
        order: Any = tuple([trial_of(row[i]) for i in columns.trial])
        if None in order:
            at = columns.trial[order.index(None)]
            problem = f"{table.place(number, at)}: {listing([row[at]])} is not a trial number"
            if other := [i for i in columns.loops if text(row[i]) and at in columns.loops]:
                remedy = "it belongs to another loop, which {where} leaves out"
                raise ReadError(problem, remedy, where={columns.names[other[-1]]: ""})
            remedy = "correct it, or take the rows as they come with {file_order}"
            raise ReadError(problem, remedy, file_order=True)
        if not order:
            seen[key] += 1
        yield number, key, order or (seen[key],), columns.score[0], row[columns.score[0]]


def _wide(
    table: Table, columns: Columns, rows: Iterator[Row], tally: Counter[str]
) -> Iterator[Cell]:
    """The scores along each row, up to the last that is not missing."""
    for number, (group, name), row in rows:
        key = group, name if columns.subject else (f"{row[FILE]}, {table.unit} {number}",)
        trials = sorted((columns.wide[i], i) for i in range(len(row) - 1) if i in columns.wide)
        while len(trials) > 1 and _code(row[trials[-1][1]]) in _MISSING:
            trials.pop()
            tally["missing scores at the ends of rows left out, as padding"] += 1
        yield from ((number, key, (trial,), column, row[column]) for trial, column in trials)


def _described(table: Table, columns: Columns, options: Options) -> dict[str, str]:
    def names(positions: list[int], most: int = 8) -> str:
        return listing(columns.called(positions), most)

    coding = [f"1 means {columns.one_means}"] if columns.one_means else []
    coding += [f"{value!r} means {meaning}" for value, meaning in options.recode.items()]
    order = "the columns' numbers" if columns.wide else "the order of the rows"
    return {
        "format": f"{table.form}; a row for each {'sequence' if columns.wide else 'trial'}",
        "subject": names(columns.subject) or f"one for each {'row' if columns.wide else 'file'}",
        "group": names(columns.group),
        "trial": names(columns.trial) or order,
        "score": "; ".join([names(columns.score, 3), *coding]),
        "columns not used": listing(columns.unused),
    }


@dataclass
class Trials:
    """The trials read so far, as ``{sequence: {trial: meaning}}``, and how they were read.

    ``tally`` counts whatever was left out or changed, by reason. ``offered`` holds the values met
    in the ``where`` columns, and ``doubtful`` a subject column whose name is a weak sign.
    """

    options: Options
    sequences: dict[Key, dict[Order, str]] = field(default_factory=dict)
    notes: list[tuple[str, str]] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)
    count: int = 0
    offered: set[str] = field(default_factory=set)
    doubtful: str | None = None

    def add(self, table: Table, file: str, alone: bool) -> None:
        """Add every trial in a table. ``file`` names its subject if no column does."""
        if not any(table.header):
            raise ReadError(f"{table.name}: there are no trials")
        columns = find_columns(table.header, table.name, self.options)
        if alone and columns.unused and not (columns.subject or columns.trial or columns.wide):
            problem = f"{table.name}: none of {listing(columns.unused)} is a usual subject column"
            remedy = "use {subject} (the second if the file is one subject)"
            raise ReadError(problem, remedy, subject=("COLUMN", "file"))
        if columns.items and not (self.options.subject or columns.wide):
            problem = f"{table.name}: each {columns.items[0]!r} may be a sequence of its own"
            subject = columns.called(columns.subject or [FILE])
            choices = [*subject, columns.items[0]], subject
            raise ReadError(problem, "say whether it is with {subject}", subject=choices)
        self.notes += _described(table, columns, self.options).items()
        self.tally["lines above the header left out"] += table.titles
        before = self.count
        if columns.doubtful_subject and not self.options.subject:
            self.doubtful = columns.called(columns.subject)[0]
        rows = _kept_rows(table, columns, file, self)
        if columns.wide:
            self._store(table, columns, _wide(table, columns, rows, self.tally))
        else:
            self._store(table, columns, _long(table, columns, rows))
        if self.count == before and not columns.where:
            raise ReadError(f"{table.name}: there are no trials")

    def _store(self, table: Table, columns: Columns, cells: Iterator[Cell]) -> None:
        meanings = _meanings(columns.one_means, self.options)
        for number, key, order, column, cell in cells:
            meaning = meanings.get(_code(cell))
            if meaning == "missing" and self.options.missing:
                meaning = self.options.missing
                fate = "left out" if meaning == "skip" else "counted as errors"
                self.tally[f"missing responses {fate}"] += 1
            elif meaning == "skip":
                self.tally["trials recoded as skip left out"] += 1
            elif meaning is None or meaning == "missing":
                raise _unscored(cell, table.place(number, column))
            trials = self.sequences.setdefault(key, {})
            if self.options.file_order:
                order = (len(trials),)
            if order in trials:
                raise _repeated(table.place(number), key[1], order, columns)
            trials[order] = meaning
            self.count += 1
            check_size(table.name, self.count, MAX_TRIALS, "trials")
