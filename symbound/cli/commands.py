"""check, export and replay. Each imports only what it runs."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from symbound.errors import InputError
from symbound.files import check_output, write_atomically
from symbound.report.terminal import Report
from symbound.report.words import harmless, summary
from symbound.steps import Checked

from .streams import complain, progress_bar, reader_may_leave, show, stdout_to_stderr, terminal_width

JSON_FORMAT = 1


def check(args: Namespace) -> int:
    files = list(dict.fromkeys(args.files))
    given = _hypotheses(args, files)
    if args.certificates is not None:
        check_output(args.certificates, _inputs(args, files))
        if Path(args.certificates).suffix.lower() in (".py", ".tex", ".md", ".ipynb"):
            raise InputError(f"{args.certificates}: --certificates names the file to write, such as proofs.json")
    results: list[Checked] = []
    errors: list[str] = []
    for file in files or [None]:
        try:
            results += _checked(file, given, args)
        except InputError as error:  # the other files are still checked
            if str(error) not in errors:
                complain(str(error))
                errors.append(str(error))
    if not results:
        return 2
    if args.json:
        steps = [step.to_json() for checked in results for step in checked.steps]
        warnings = [warning for checked in results for warning in checked.warnings]
        report = {"steps": steps, "warnings": warnings, "unfollowed": _unfollowed(results), "errors": errors}
        with reader_may_leave():
            print(json.dumps({"format": JSON_FORMAT, **report}, indent=1))
    else:
        show(Report(terminal_width(), args.quiet).everything(results))
    if args.certificates is not None and not errors:
        from symbound.certificates import save

        check_output(args.certificates, _sources(results))
        save(results, args.certificates)
    return 2 if errors else int(any(step.is_alarm for checked in results for step in checked.steps))


def export(args: Namespace) -> int:
    from symbound.export import writer_for

    files = [args.file] if args.file is not None else []
    check_output(args.output, _inputs(args, files))
    write = writer_for(args.output, args.fragment)
    results = _checked(args.file, _hypotheses(args, files), args)
    check_output(args.output, _sources(results))  # a file that the document includes is an input too
    write_atomically(args.output, write(results))
    steps = [step for checked in results for step in checked.steps]
    show([[(f"Wrote {harmless(args.output)}. ", "bold"), (summary(steps, _unfollowed(results)), "")]])
    return 0


def replay(args: Namespace) -> int:
    from symbound.certificates import replay_file
    from symbound.kernel.replay import Rejected
    from symbound.report.replayed import replayed

    try:
        with progress_bar(f"Replaying {harmless(args.file)}"):
            proofs = replay_file(args.file)
    except Rejected as error:
        complain(str(error))
        return 1
    show(replayed(proofs, Report(terminal_width())))
    return 0


def _checked(file: str | None, given: list[str], args: Namespace) -> list[Checked]:
    with stdout_to_stderr(), progress_bar(f"Checking {harmless(file or 'the paper')}") as progress:
        if file is not None and not _is_derivation(file):
            from symbound.documents import check_document

            return [check_document(file, given, args.macros, progress)]
        from symbound.derivation import bundled_paper, run_file

        if file is None:
            return [bundled_paper(without=args.without, progress=progress)]
        return run_file(file, progress, args.without)


def _is_derivation(file: str) -> bool:
    return Path(file).suffix.lower() == ".py"


def _hypotheses(args: Namespace, files: list[str]) -> list[str]:
    if args.without and not all(map(_is_derivation, files)):
        raise InputError("--without is for derivations; for a document, leave the hypothesis out of --given")
    if not (args.given or args.macros):
        return []
    if all(map(_is_derivation, files)):
        subject = files[0] if files else "the bundled paper"
        option = "--given" if args.given else "--macros"
        raise InputError(f"{option} is for .tex, .md and .ipynb files, and {subject} states its own hypotheses")
    from symbound.documents import read_given_file

    return [line for given in args.given for line in (read_given_file(given[1:]) if given[:1] == "@" else [given])]


def _inputs(args: Namespace, files: list[str]) -> list[str]:
    return [*files, *args.macros, *(given[1:] for given in args.given if given.startswith("@"))]


def _unfollowed(results: Sequence[Checked]) -> list[str]:
    return [place for checked in results for place in checked.unfollowed]


def _sources(results: Sequence[Checked]) -> set[str]:
    return {step.file for checked in results for step in checked.steps}
