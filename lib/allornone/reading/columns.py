"""Recognise the header row, and the columns that hold subjects, trials and scores."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from .errors import ReadError, listing
from .options import Options, loose, text

FILE = -1  # every row gains a last cell, called "file", that holds the name of its file

_CORRECT = r"(is|response|resp)?correct|corr|accuracy|acc|success|.+\.(corr|acc)"
_ERROR = r"(is)?(errors?|incorrect)|err|wrong"
_NUMBER = r"(id|n|no|nr|num|number|code)?"
# Each role's usual names, then weaker ones that count only when none of those is present.
_NAMES = {
    "subject": (rf"(subject|subj|sub|participant|learner){_NUMBER}", r"p?id|animal|rat|name"),
    "trial": (r"trials?(n|no|nr|num|number)?", r"trial(index|id)|.+\.thisn"),
    "score": (f"{_CORRECT}|{_ERROR}", r"score|outcome|result"),
}
_PEOPLE = "|".join([*_NAMES["subject"], "s|p|pp|person"])


def _plain(name: str) -> str:
    return re.sub(r"[\s_#-]", "", name.casefold()).strip(".")


def _candidates(role: str, names: Sequence[str], given: Sequence[str]) -> list[int]:
    """Where the names given for a role are or, if none was given, where its usual names are."""
    if not given and "trialtype" in map(_plain, names):  # jsPsych's `success` is about its files
        names = ["" if _plain(name) == "success" else name for name in names]
    for pattern in ["|".join(re.escape(_plain(name)) for name in given)] if given else _NAMES[role]:
        if found := [i for i, name in enumerate(names) if re.fullmatch(pattern, _plain(name))]:
            return found
    return []


def _numbered(names: Sequence[str]) -> dict[str, dict[int, int]]:
    """A wide table's runs of columns, such as t1, t2, t3, as ``{stem: {column: trial}}``."""
    runs: dict[str, dict[int, int]] = {}
    for column, name in enumerate(names):
        if match := re.fullmatch(r"(\D*)(\d{1,9})(\D*)", name):
            runs.setdefault(_plain(match[1] + match[3]), {})[column] = int(match[2])
    bare = list(runs.get("", {}).values())
    if len(bare) < 3 or bare != sorted(set(bare)):  # a row of data, not the headings 1, 2, 3
        runs.pop("", None)
    return {stem: run for stem, run in runs.items() if len(set(run.values())) > 1}


def find_header(rows: Sequence[Sequence[str]], options: Options) -> tuple[int, int, int]:
    """How many roles the header names, the usual width of a row, and which row the header is.

    It is the row that names most roles or, if none names two, the first of full width.
    """
    widths = [max((i + 1 for i, cell in enumerate(row) if text(cell)), default=0) for row in rows]
    usual = mode([width for width in reversed(widths) if width] or [0])
    roles = []
    for row, width in zip(rows, widths, strict=True):
        names = [text(cell) for cell in row[:width]]
        has = {role: bool(_candidates(role, names, getattr(options, role))) for role in _NAMES}
        wide = not has["score"] and not has["trial"] and bool(_numbered(names))
        roles.append(sum(has.values()) + 2 * wide)
    if max(roles, default=0) > 1:
        return max(roles), usual, roles.index(max(roles))
    return 0, usual, next((i for i, width in enumerate(widths) if width >= usual), 0)


@dataclass(frozen=True)
class Columns:
    """The positions of the columns in each role. The last of ``names`` is the file's name.

    A long table has one score column. A wide one has many, and ``wide`` gives the trial of each.
    """

    names: list[str]
    subject: list[int]
    group: list[int]
    trial: list[int]
    score: list[int]
    wide: dict[int, int]
    where: dict[int, set[str]]
    one_means: str | None

    def called(self, columns: Sequence[int]) -> list[str]:
        """The names of some columns."""
        return [self.names[column] for column in columns]

    @property
    def unused(self) -> list[str]:
        """The names of the table's other columns."""
        used = {*self.subject, *self.group, *self.trial, *self.score, *self.where}
        return [name for i, name in enumerate(self.names[:-1]) if name and i not in used]

    @property
    def items(self) -> list[str]:
        """Unused columns that seem to name things learned apart, such as the words of a list."""
        pattern = f"(item|word|pair|problem){_NUMBER}"
        return [name for name in self.unused if re.fullmatch(pattern, _plain(name))]

    @property
    def loops(self) -> list[int]:
        """PsychoPy's loop counters. Each is blank on the rows outside its loop."""
        return [i for i, name in enumerate(self.names) if _plain(name).endswith(".thisn")]

    @property
    def doubtful_subject(self) -> bool:
        """Whether the subject column's name, such as ``id`` or ``name``, might be a stimulus's."""
        return any(re.fullmatch(_NAMES["subject"][1], _plain(x)) for x in self.called(self.subject))

    @property
    def logs_every_screen(self) -> bool:
        """Whether jsPsych or PsychoPy wrote the table. Both give instructions a row too."""
        return {"trialtype", "trialindex"} <= set(map(_plain, self.names)) or bool(self.loops)


def find_columns(header: Sequence[str], place: str, options: Options) -> Columns:
    """Give each role its columns, or say which option would settle it."""
    names = [text(cell) for cell in header]
    present = f"the columns are {listing(names, 15)}"

    def named(role: str, name: str) -> int:
        found = [i for i, x in enumerate(names) if x == name] or _candidates(role, names, [name])
        if not found and name == "file":
            return FILE
        if len(found) != 1:
            problem = f"{place}: {len(found) or 'no'} columns are called {name!r} ({present})"
            remedy = "rename one of them" if found else f"correct {{{role}}}"
            raise ReadError(problem, remedy, **{role: {name: "..."} if role == "where" else name})
        return found[0]

    def choose(role: str, among: list[str], given: list[str]) -> list[int]:
        found = _candidates(role, among, given)
        if len(found) > 1:
            rivals = [among[i] for i in found]
            problem = f"{place}: {listing(rivals)} could each be the {role} column"
            remedy = f"choose one, as in {{{role}}}" if len(set(rivals)) > 1 else "rename one"
            raise ReadError(problem, remedy, **{role: rivals[0]})
        return found

    def columns(role: str) -> list[int]:
        return [named(role, name) for name in getattr(options, role)] or choose(role, names, [])

    runs, wide = _numbered(names), {}
    if (
        _candidates("score", names, options.score)
        or not runs
        or _candidates("trial", names, options.trial)
    ):
        score = columns("score")
        stem = _plain(names[score[0]]) if score else ""
        longest = max(runs, key=lambda x: len(runs[x]), default="")
        if len(runs.get(longest, ())) > 4 and not (options.score or columns("trial")):
            problem = f"{place}: the scores could be in {stem!r} or in the numbered columns"
            raise ReadError(problem, "choose one, as in {score}", score=longest)
    else:
        stems = list(runs)
        chosen = choose("score", stems, options.score)
        stem = stems[chosen[0]] if chosen else stems[0]
        if not chosen and (len(stems) > 1 or options.score):
            problem = f"{place}: the numbered columns begin {listing(stems)}"
            raise ReadError(problem, "say which hold the scores, as in {score}", score=stem)
        if not options.score and re.fullmatch(_PEOPLE, stem):
            headings = listing([names[i] for i in runs[stem]], 3)
            problem = f"{place}: the columns {headings} look like subjects"
            remedy = (
                "transpose the table to a row for each subject or, if they are trials, use {score}"
            )
            raise ReadError(problem, remedy, score=stem)
        wide = runs[stem]
        score = list(wide)
    if not score:
        problem = f"{place}: no column has a usual name for scores ({present})"
        raise ReadError(problem, "add a header row, or name one with {score}", score="COLUMN")
    says = {"correct": _CORRECT, "error": _ERROR}
    return Columns(
        names=[*names, "file"],
        subject=columns("subject"),
        group=[named("group", name) for name in options.group],
        trial=[] if wide or options.file_order else columns("trial"),
        score=score,
        wide=wide,
        where={named("where", k): set(map(loose, v)) for k, v in options.where.items()},
        one_means=options.one_means or next((k for k in says if re.fullmatch(says[k], stem)), None),
    )
