"""The ``allornone`` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from ._files import DATA
from .analysis import analyze
from .analysis.report import Report
from .reading import ReadError, read
from .reading.reader import find_files

_EXAMPLES = """examples:
  allornone analyze                     try it on the simulated example
  allornone analyze trials.csv --html report.html
  allornone analyze data/*.json --criterion 10
  allornone analyze pairs.xlsx --subject id --subject item --group condition
  allornone analyze trials.csv --score hit --one-means correct --json"""


def _pair(argument: str) -> tuple[str, str]:
    left, equals, right = argument.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{argument!r} needs an equals sign")
    return left, right


def build_parser() -> argparse.ArgumentParser:
    """The parser of the command line."""
    parser = argparse.ArgumentParser(
        prog="allornone",
        description="Is learning gradual, or all-or-none?",
        epilog=f"{_EXAMPLES}\n  allornone verify --csv > ledger.csv",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('allornone')}")
    commands = parser.add_subparsers(dest="command", required=True)

    purpose = "Describe, test and fit a table of trials, and give a verdict."
    command = commands.add_parser(
        "analyze",
        help=purpose,
        description=purpose,
        usage="%(prog)s [FILE ...] [--json] [--html OUT] [other options]",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="CSV, TSV, xlsx or jsPsych JSON, up to 200 MB and 5 million trials in all; "
        "with no file, a simulated example",
    )
    add = command.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print JSON in place of text")
    add("--html", type=Path, metavar="OUT", help="also write a self-contained page with figures")

    add = command.add_argument_group(
        "columns, where their names are not the usual ones"
    ).add_argument
    for name, meaning in {
        "subject": "names a sequence; repeat it for several, such as subject and item",
        "trial": "numbers the trials; repeat it for several, such as block and trial",
        "group": "divides the data into groups to analyse apart; may be repeated",
    }.items():
        add(f"--{name}", action="append", metavar="COLUMN", help=f"the column that {meaning}")
    add("--score", metavar="COLUMN", help="the column of scores, or the t of t1, t2, ...")

    add = command.add_argument_group("reading").add_argument
    add("--one-means", choices=["correct", "error"], help="what a score of 1 or TRUE means")
    add(
        "--missing",
        choices=["skip", "error"],
        help="leave out missing responses, or count them as errors",
    )
    add(
        "--recode",
        action="append",
        type=_pair,
        metavar="SCORE=MEANING",
        help="treat another score as correct, error or skip; may be repeated",
    )
    add(
        "--where",
        action="append",
        type=_pair,
        metavar="COLUMN=VALUE",
        help="keep only these rows; may be repeated",
    )
    add("--file-order", action="store_true", help="ignore trial numbers; take rows as they come")
    add("--sheet", metavar="NAME", help="the sheet to read from a workbook")
    add("--encoding", metavar="NAME", help="for text that is not UTF-8, UTF-16 or Windows-1252")

    add = command.add_argument_group("analysis").add_argument
    add("--criterion", type=int, metavar="N", help="end each sequence at N successes in a row")
    add("--start", choices=["zero", "chance"], help="where learners begin, if known")

    purpose = "Recompute the papers' printed numbers, and compare them with the recorded ledger."
    command = commands.add_parser("verify", help=purpose, description=purpose)
    command.add_argument("--csv", action="store_true", help="print every row of the ledger as CSV")
    return parser


def _check_output(out: Path, inputs: Sequence[Path]) -> None:
    if out.exists() and any(out.samefile(path) for path in inputs):
        raise ValueError(f"{out} is an input; give --html another path")
    if out.exists() and not (out.is_file() and out.suffix.lower() in (".html", ".htm")):
        raise ValueError(f"{out} exists and is not a web page; give --html another path")
    if not out.parent.is_dir():
        raise ValueError(f"there is no folder {out.parent}; give --html another path")


def _write_whole(out: Path, page: str) -> None:
    with TemporaryDirectory(dir=out.parent) as folder:
        draft = Path(folder, "draft")
        draft.write_text(page, encoding="utf-8", errors="replace")
        draft.replace(out)


def _analyze(args: argparse.Namespace) -> int:
    files = find_files(args.files or DATA / "example.csv")
    if args.html:
        _check_output(args.html, files)
    where: dict[str, list[str]] = {}
    for column, value in args.where or ():
        where.setdefault(column, []).append(value)
    same = "subject trial score group one_means missing file_order sheet encoding"
    options = {name: getattr(args, name) for name in same.split()}
    data = read(files, where=where, recode=dict(args.recode or ()), **options)
    groups = (data.groups or {"": data}).items()
    analyses = {
        name: analyze(group, criterion=args.criterion, start=args.start)
        for name, group in tqdm(groups, unit="group", delay=2, leave=False, disable=None)
    }
    report = Report(data, analyses, simulated=not args.files)
    output = report.json() if args.json else report.text()
    if args.html:
        _write_whole(args.html, report.html())
    print(output, flush=True)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code: 2 for input that cannot be used."""
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names the terminal cannot show
    if args.command == "verify":
        from .replication.verify import verify

        return verify(csv=args.csv)
    try:
        return _analyze(args)
    except BrokenPipeError:  # whoever was reading has finished, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError) as error:
        message = error.command_line if isinstance(error, ReadError) else error
        print(f"allornone: {message}", file=sys.stderr)
        return 2
