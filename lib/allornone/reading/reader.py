"""From files or a DataFrame to protocols, with an account of how they were read."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from glob import glob
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from .._checks import one_of
from ..protocols import Protocols
from .errors import ReadError, listing
from .options import Options, loose, text, texts
from .tables import MAX_BYTES, check_size, open_table
from .trials import Key, Name, Trials

Source: TypeAlias = str | PathLike[str] | pd.DataFrame | Iterable[str | PathLike[str]]


@dataclass(frozen=True, eq=False, repr=False)
class Reading(Protocols):
    """Protocols that remember how they were read.

    Attributes
    ----------
    notes
        The files, columns and coding used, and a count of anything left out, by topic.
    groups
        The protocols of each group, by name. Empty unless groups were asked for.
    """

    notes: Mapping[str, str] = field(default_factory=dict)
    groups: Mapping[str, Protocols] = field(default_factory=dict)

    def __repr__(self) -> str:
        omitted = [f"; {count} {what}" for what, count in self.notes.items() if "left out" in what]
        return f"{super().__repr__()[:-1]}{''.join(omitted)}>"


def find_files(source: Any) -> list[Path]:
    """The files that a path, a pattern such as ``data/*.csv``, or several of those stand for."""
    paths: list[Path] = []
    for given in [source] if isinstance(source, str | PathLike) else source:
        if not isinstance(given, str | PathLike):
            raise TypeError("read takes files or a DataFrame; for lists use Protocols.from_errors")
        path = Path(given).expanduser()
        paths += [path] if path.exists() else sorted(map(Path, glob(str(path)))) or [path]
    if not paths:
        raise ReadError("no files were given")
    for path in paths:
        if path.is_dir():
            raise ReadError(f"{path} is a folder: name its files, as in {path / '*.csv'}")
        if not path.is_file():
            raise ReadError(f"{path}: no such file")
    name = str(paths[0]) if len(paths) == 1 else f"{len(paths)} files"
    check_size(name, sum(path.stat().st_size for path in paths), MAX_BYTES, "bytes")
    return paths


def _natural(key: Key) -> Any:
    """Sort s2 before s10, so that the order of the rows makes no difference."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), "\0".join(key[0] + key[1])), key


def _refuse_surprises(trials: Trials, files: str) -> None:
    """Stop at what only the whole table can show to be a likely mistake."""
    for column, values in trials.options.where.items():
        if absent := [value for value in values if loose(value) not in trials.offered]:
            problem = f"{files}: no row has {listing(absent)} in {column!r}"
            raise ReadError(problem, "correct {where}", where={column: absent[0]})
    groups = sorted({" / ".join(group) for group, _ in trials.sequences}, key=loose)
    for pair in pairwise(groups):
        if loose(pair[0]) == loose(pair[1]):
            raise ReadError(
                f"{files}: {listing(sorted(pair))} may be one group", "spell them alike"
            )
    records = trials.sequences.values()
    if trials.doubtful and len(records) > 1:
        # Real subjects each count their trials from the same start, one by one.
        gaps = any(max(record)[0] - min(record)[0] >= len(record) for record in records)
        if gaps or len(set(map(min, records))) > 1 or max(map(len, records)) == 1:
            problem = f"{files}: {trials.doubtful!r} may name stimuli or rows, and not subjects"
            remedy = "say what names a subject with {subject}"
            raise ReadError(problem, remedy, subject=(trials.doubtful, "COLUMN", "file"))


def _assemble(trials: Trials, files: str) -> Reading:
    _refuse_surprises(trials, files)
    errors: list[bool] = []
    lengths: list[int] = []
    ids: list[str | Name] = []
    members: dict[Name, list[int]] = {}
    spellings: dict[str, Key] = {}
    for key in sorted(trials.sequences, key=_natural):
        record, name = trials.sequences[key], key[1] + key[0]
        other = spellings.setdefault("\0".join(name).casefold(), key)
        if other != key and record.keys().isdisjoint(trials.sequences[other]):
            pair = listing([" / ".join(other[1] + other[0]), " / ".join(name)])
            raise ReadError(
                f"{files}: {pair} may be one subject", "spell them alike, or rename one"
            )
        order = sorted(record)
        if len(order[0]) == 1 and order[-1][0] - order[0][0] >= len(order):
            trials.tally["sequences with gaps in their trial numbers, closed up"] += 1
        scored = [record[trial] == "error" for trial in order if record[trial] != "skip"]
        if not scored:
            trials.tally["sequences with no scored trial left out"] += 1
            continue
        members.setdefault(key[0], []).append(len(ids))
        ids.append(name[0] if len(name) == 1 else name)
        lengths.append(len(scored))
        errors += scored
    counts = {what: f"{count:,}" for what, count in trials.tally.items() if count}
    if not errors:
        reasons = ", ".join(f"{count} {what}" for what, count in counts.items())
        raise ReadError(f"{files}: no trials remain ({reasons})")
    notes = {"source": files}
    for topic, note in dict.fromkeys(note for note in trials.notes if note[1]):
        notes[topic] = f"{notes[topic]} | {note}" if topic in notes else note
    data = Protocols(np.array(errors), np.array(lengths), tuple(ids))
    labels = {key: map(" = ".join, zip(trials.options.group, key, strict=True)) for key in members}
    groups = {", ".join(labels[key]): data[which] for key, which in members.items() if key}
    return Reading(data.errors, data.lengths, data.ids, notes | counts, groups)


def read(
    source: Source,
    *,
    subject: str | Sequence[str] | None = None,
    trial: str | Sequence[str] | None = None,
    score: str | None = None,
    group: str | Sequence[str] | None = None,
    where: Mapping[str, Any] | None = None,
    one_means: Literal["correct", "error"] | None = None,
    missing: Literal["skip", "error"] | None = None,
    recode: Mapping[Any, str] | None = None,
    file_order: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Reading:
    """Read protocols from a table with a row for each trial, or a row for each sequence.

    Columns with usual names need no options. Whatever is ambiguous raises ``ReadError``,
    which gives the place and the option that settles it. Sequences are sorted by name. The limits
    are 200 MB and five million trials.

    Parameters
    ----------
    source
        A CSV, TSV, xlsx or jsPsych JSON file; a list of files or a pattern such as
        ``"data/*.csv"``; or a DataFrame. A file with no subject column is one subject.
    subject
        The column that names a sequence, or several that do so together, such as subject and
        item. The name of the file is available as a column called ``"file"``.
    trial
        The column of trial numbers, or several from the slowest to the fastest changing.
    score
        The column of scores. In a wide table, the name that its columns share: ``"t"`` for
        ``t1``, ``t2`` and so on.
    group
        One or more columns whose values divide the sequences into ``Reading.groups``.
    where
        Keep only the rows with these values: ``{"phase": 2}``, or ``{"phase": [1, 2]}``.
    one_means
        Whether a score of 1 or TRUE is ``"correct"`` or an ``"error"``.
    missing
        Whether to ``"skip"`` a trial with no response or count it as an ``"error"``.
    recode
        What other scores mean, such as ``{2: "error", "hit": "correct", -1: "skip"}``.
    file_order
        Ignore trial numbers, and take the rows as they come.
    sheet
        The sheet to read from a workbook that has several.
    encoding
        The encoding of a text file. UTF-8, UTF-16 and Windows-1252 are detected.

    Examples
    --------
    >>> table = pd.DataFrame({"subject": ["a", "a", "b"], "trial": [2, 1, 1], "acc": [1, 0, 1]})
    >>> data = read(table)
    >>> data.ids, data.tolist()
    (('a', 'b'), [[1, 0], [0]])
    >>> data.notes["score"]
    "'acc'; 1 means correct"
    """
    fates = ("correct", "error", "skip")
    options = Options(
        subject=texts(subject),
        trial=texts(trial),
        score=[] if score is None else [text(score)],
        group=texts(group),
        where={text(column): texts(values) for column, values in (where or {}).items()},
        recode={text(k): one_of(f"recode {k!r}", v, fates) for k, v in (recode or {}).items()},
        one_means=None if one_means is None else one_of("one_means", one_means, fates[:2]),
        missing=None if missing is None else one_of("missing", missing, fates[1:]),
        file_order=file_order,
        sheet=None if sheet is None else str(sheet),
        encoding=encoding,
    )
    trials = Trials(options)
    if isinstance(source, pd.DataFrame):
        trials.add(open_table(source, options), "DataFrame", alone=True)
        return _assemble(trials, "DataFrame")
    paths = find_files(source)
    distinct = len({path.stem for path in paths}) == len(paths)
    for path in paths:
        trials.add(open_table(path, options), path.stem if distinct else str(path), len(paths) == 1)
    return _assemble(trials, listing([path.name for path in paths], 3))
