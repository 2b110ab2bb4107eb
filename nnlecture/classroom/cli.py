"""The `nnlecture` command."""

import argparse
import importlib.util
import io
import signal
import sys
from pathlib import Path

from .course import copy_course

DEFAULT_FOLDER = "nnlecture-course"


def main(argv: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale cannot spell
    argv = sys.argv[1:] if argv is None else argv
    # From the first option on, the words after `start` are JupyterLab's: in `--port 9000`,
    # argparse would take 9000 for the folder.
    options = [i for i, word in enumerate(argv) if word.startswith("-")]
    ours = argv[:1] != ["start"] or not options or argv[options[0]] in ("-h", "--help")
    split = len(argv) if ours else options[0]
    args = _parser().parse_args(argv[:split])
    try:
        if args.command in ("release", "grade"):
            return _teach(args)
        print(*copy_course(args.folder), sep="\n", flush=True)
        if args.command == "start":
            from .server import open_jupyterlab  # slow to import, and only `start` needs it

            open_jupyterlab(args.folder, argv[split:])
    except (OSError, ValueError) as error:
        print(f"nnlecture: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="nnlecture", description="Lessons on the single neuron.")
    commands = parser.add_subparsers(dest="command", required=True)
    start = commands.add_parser(
        "start",
        help="copy the course if needed and open it in JupyterLab",
        epilog="Options after the folder go to JupyterLab, such as --port 9000 or --no-browser.",
    )
    start.add_argument(
        "folder", nargs="?", type=Path, default=DEFAULT_FOLDER, help="default: %(default)s"
    )
    copy = commands.add_parser("copy", help="only copy the course; your changes are kept")
    copy.add_argument("folder", type=Path)
    release = commands.add_parser("release", help="make the students' copy of an assignment")
    grade = commands.add_parser("grade", help="grade a class, in a sandbox")
    for command in (release, grade):
        command.add_argument("source", type=Path, help="the nbgrader notebook with the solutions")
        command.add_argument(
            "--out", type=Path, required=True, metavar="DIR", help="where to write"
        )
    option = grade.add_argument
    option("submissions", type=Path, help="a folder or zip, with a notebook or folder per student")
    option("--seconds", type=float, default=30, help="time limit per cell (default: %(default)s)")
    option("--megabytes", type=int, default=2000, help="memory limit (default: %(default)s)")
    option(
        "--with",
        dest="files",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a file or folder that the notebook reads; may be repeated",
    )
    option("--trust-submissions", action="store_true", help="no sandbox: the code runs as you")
    return parser


def _teach(args: argparse.Namespace) -> int:
    if importlib.util.find_spec("nbgrader") is None:
        raise ValueError(
            f"{args.command} needs the classroom extra. With uv, begin the command with "
            '`uv run --extra classroom`. With pip, run `pip install ".[classroom]"` in the clone.'
        )
    from .grading.grade import grade
    from .grading.release import release

    if args.command == "release":
        print(f"Wrote {release(args.source, args.out)}")
        return 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up, as after Ctrl-C
    try:
        rows = grade(
            args.source,
            args.submissions,
            args.out,
            seconds=args.seconds,
            megabytes=args.megabytes,
            files=args.files,
            trust=args.trust_submissions,
        )
    except KeyboardInterrupt:
        print("nnlecture: interrupted. Earlier results are whole.", file=sys.stderr)
        return 130
    flagged = sum(row["status"] != "ok" for row in rows)
    print(f"Submissions graded: {len(rows)}. In need of a look: {flagged}.")
    print(f"See {args.out / 'grades.csv'} and {args.out / 'summary.html'}")
    return 0
