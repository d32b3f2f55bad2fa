"""The command line. Exit 0: nothing is wrong. 1: something is. 2: the job could not be done."""

import argparse
import atexit
import gc
import os
import sys
import traceback
from collections.abc import Sequence

from symbound import __version__
from symbound.errors import InputError

from .streams import complain, prepare_streams

INTERRUPTED = 130
FORMATS = ("text", "concise", "json", "github", "sarif")
_EXAMPLES = r"""examples:
  symbound check                        the bundled paper, step by step
  symbound check paper.zip              a paper's errors and warnings
  symbound check notes.tex --given 'A \succ 0'
  symbound check notes.ipynb --execute --strict
  symbound export notes.tex -o checked.html
  symbound export proofs.py --style paper --fragment -o appendix.tex
"""


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    if argv is None:  # the process is ours. Collecting garbage rarely costs some 30 MB and saves a sixth of the time
        gc.set_threshold(700_000, 20, 100)
        atexit.register(gc.freeze)
    try:
        code = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return code
    except InputError as error:
        complain(str(error))
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would complain at exit, when it flushes again
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        complain("out of memory")
    except Exception as error:  # a traceback would exit 1, which says that the mathematics is wrong
        if os.environ.get("SYMBOUND_DEBUG"):
            traceback.print_exc()
        complain(f"internal error, {type(error).__name__}: {error} (SYMBOUND_DEBUG=1 shows where)")
    return 2


def _run(argv: list[str]) -> int:
    parser = _parser(with_bound="bound" in argv[:1])
    try:
        args, extra = parser.parse_known_args(argv)
        if args.command == "check" and not any(word.startswith("-") for word in extra):
            args.files += extra  # files may stand on both sides of an option
        elif extra:
            parser.error(f"unrecognized arguments: {' '.join(extra)}")
    except SystemExit as stop:
        return int(stop.code or 0)
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    if args.command == "bound":
        from .bound import run

        return run(args)
    if args.command == "lsp":
        return _serve()
    from . import commands

    return {"check": commands.check, "export": commands.export, "replay": commands.replay}[args.command](args)


def _serve() -> int:
    from importlib.util import find_spec

    if not find_spec("pygls"):
        raise InputError("the language server needs pygls: install symbound with its extra, symbound[lsp]")
    from symbound.server.protocol import serve

    return serve()


def _parser(with_bound: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="symbound",
        description="A proof checker for the mathematics in machine-learning papers.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"symbound {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    kinds = (
        "a document (.tex, .md, .ipynb), a folder, a .zip, a .tar.gz, or a derivation (.py, which is run); "
        "without one, the main file of symbound.toml, or else the bundled paper"
    )

    check = commands.add_parser(
        "check",
        help="check each step of a document or a derivation",
        description="Check each step. Exits 1 if one is refuted or malformed, and 2 if a file cannot be used.",
    )
    check.add_argument("files", nargs="*", metavar="PATH", help=kinds)
    _add_hypotheses(check)
    strict = "also exit 1 on a warning, on mathematics that was not followed, and on a derivation's unproved step"
    check.add_argument("--strict", action="store_true", help=strict)
    check.add_argument("--all", action="store_true", help="list every step of a document, not only what is wrong")
    check.add_argument("--format", choices=FORMATS, default="text", help="of the report (default: text)")
    check.add_argument("--json", action="store_const", const="json", dest="format", help="the same as --format json")
    check.add_argument("-q", "--quiet", action="store_true", help="report only errors and warnings, and the summary")
    check.add_argument(
        "--jobs", type=_count, metavar="N", help="how many processes to use (default: one for each core)"
    )
    check.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    check.add_argument("--certificates", metavar="OUT.json", help="save the proofs, for `symbound replay`")

    replay = commands.add_parser(
        "replay",
        help="recheck saved proofs with the kernel alone",
        description="Recheck saved proofs with no search. Exits 1 if one is rejected, and 2 if the file is unreadable.",
    )
    replay.add_argument("file", metavar="PROOFS.json", help="written by `symbound check --certificates`")

    export = commands.add_parser(
        "export",
        help="write the checked steps as LaTeX or HTML",
        description="Write the checked steps, as LaTeX or as one HTML page.",
    )
    export.add_argument("file", nargs="?", metavar="FILE", help=kinds)
    _add_hypotheses(export)
    export.add_argument("-o", "--output", required=True, metavar="OUT", help="a .tex or .html file")
    style = "audit (the default): every step with its verdict. paper: statements and proofs, and a .bib"
    export.add_argument("--style", choices=("audit", "paper"), default="audit", help=style)
    export.add_argument("--mark-gaps", action="store_true", help="write a paper although not all is proved")
    export.add_argument("--columns", type=int, choices=(1, 2), help="set a paper for only this many columns")
    export.add_argument("--fragment", action="store_true", help=r"LaTeX with no preamble, to \input")

    lsp = commands.add_parser("lsp", help="run the language server, for an editor")
    lsp.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # some editors always pass it

    bound = commands.add_parser("bound", help="evaluate the proved generalization bounds for your model")
    if with_bound:
        from .bound import add_arguments

        add_arguments(bound)
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text[:9]) <= 1024:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 1024")
    return int(text)


def _add_hypotheses(parser: argparse.ArgumentParser) -> None:
    given = "a hypothesis for documents, or @FILE with one on each line; may be repeated"
    parser.add_argument("--given", action="append", default=[], metavar="LATEX", help=given)
    parser.add_argument("--macros", action="append", default=[], metavar="FILE", help=r"a file of \newcommand lines")
    parser.add_argument("--execute", action="store_true", help="run a notebook's code, and take its derivations")
    without = "withdraw a derivation's hypothesis or cited result, such as 'Assumption 1'; may be repeated"
    parser.add_argument("--without", action="append", default=[], metavar="NAME", help=without)
