"""check, export and replay. Each imports only what it runs."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from symbound.errors import InputError, NotProved
from symbound.files import check_output, write_atomically
from symbound.report.terminal import Report
from symbound.report.words import counted, harmless, is_document, outcome, summary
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
    failures: list[str] = []
    for file in files or [None]:
        try:
            results += _checked(file, given, args, failures)
        except InputError as error:  # the other files are still checked
            if str(error) not in errors:
                complain(str(error))
                errors.append(str(error))
    if not (results or failures):
        return 2
    if args.json:
        steps = [step.to_json() for checked in results for step in checked.steps]
        warnings = [warning for checked in results for warning in checked.warnings]
        report = {"steps": steps, "warnings": warnings, "unfollowed": _unfollowed(results), "errors": errors}
        with reader_may_leave():
            print(json.dumps({"format": JSON_FORMAT, **report}, indent=1))
    else:
        show(Report(terminal_width(), args.quiet, args.all).everything(results))
    if args.certificates is not None and not errors:
        from symbound.certificates import save

        check_output(args.certificates, _sources(results))
        save(results, args.certificates)
    if args.strict and (objections := _objections(results)):
        failures.append(f"--strict: {objections}")
    for failure in failures:
        complain(failure)
    return 2 if errors else int(bool(failures) or any(step.is_alarm for checked in results for step in checked.steps))


def _objections(results: Sequence[Checked]) -> str:
    """What fails only a strict check. A derivation's own warning says no more than what `--without` withdrew."""
    from symbound.checking.decision import NO_MODEL

    steps = [step for checked in results for step in checked.steps if not step.erratum]
    documents = filter(is_document, results)
    warnings = sum(
        outcome(step) == "warning" or any(step.authored or one == NO_MODEL for one in step.verdict.warnings)
        for step in steps
    )
    counts = {
        ("step", " not proved"): sum(step.authored and step.is_gap for step in steps),
        ("warning", ""): warnings + sum(len(checked.warnings) for checked in documents),
        ("place", " not checked"): len(_unfollowed(results)),
    }
    return ", ".join(counted(count, noun) + rest for (noun, rest), count in counts.items() if count)


def export(args: Namespace) -> int:
    from symbound.export import Options

    files = [args.file] if args.file is not None else []
    check_output(args.output, _inputs(args, files))
    options = Options(args.style, args.fragment, args.columns, args.mark_gaps)
    options.check_name(args.output)
    failures: list[str] = []
    results = _checked(args.file, _hypotheses(args, files), args, failures)
    steps = [step for checked in results for step in checked.steps]
    if not steps:
        raise InputError("\n".join([_nothing_to_export(args, results), *failures]))
    check_output(args.output, _sources(results))  # a file that the document includes is an input too
    try:
        if failures and args.style == "paper" and not args.mark_gaps:
            raise NotProved("\n".join(failures))
        texts = options.files(results, args.output)
    except NotProved as error:
        complain(f"{error}\nNothing was written. --mark-gaps writes the paper with these marked.")
        return 1
    for path, text in texts.items():
        write_atomically(path, text)
    for failure in failures:
        complain(failure)
    written = " and ".join(map(harmless, reversed(texts)))
    show([[(f"Wrote {written}. ", "bold"), (summary(steps, _unfollowed(results)), "")]])
    return 0


def _nothing_to_export(args: Namespace, results: Sequence[Checked]) -> str:
    advice = r"Write the equations as displays, such as $$..$$ or \begin{align}"
    if _is_derivation(args.file or ""):
        advice = "Write the steps in a symbound.Derivation"
    elif _is_notebook(args.file or "") and not args.execute and _unfollowed(results):
        advice = "Add --execute to run the notebook's code"
    elif _is_notebook(args.file or ""):
        advice += ", in a Markdown or %%symbound cell"
        advice += (
            ", or build a symbound.Derivation" if args.execute else ", or add --execute to run the notebook's code"
        )
    return "\n".join([f"{args.file}: there is nothing to export. {advice}.", *_unfollowed(results)])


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


def _checked(file: str | None, given: list[str], args: Namespace, failures: list[str]) -> list[Checked]:
    """The file's failed calls of `require()` are added to `failures`."""
    with stdout_to_stderr(), progress_bar(f"Checking {harmless(file or 'the paper')}") as progress:
        if file is not None and _is_notebook(file):
            from symbound.jupyter.notebooks import check_notebook

            is_paper = getattr(args, "style", "") == "paper"
            options = {"execute": args.execute, "without": args.without, "always_markdown": not is_paper}
            results, failed = check_notebook(file, given, args.macros, progress, **options)
            failures += failed
            return results
        if file is not None and not _is_derivation(file):
            from symbound.documents import check_document

            return [check_document(file, given, args.macros, progress)]
        from symbound.derivation import bundled_paper, run_file

        if file is None:
            return [bundled_paper(without=args.without, progress=progress)]
        return run_file(file, progress, args.without, failures)


def _is_derivation(file: str) -> bool:
    return Path(file).suffix.lower() == ".py"


def _is_notebook(file: str) -> bool:
    return Path(file).suffix.lower() == ".ipynb"


def _hypotheses(args: Namespace, files: list[str]) -> list[str]:
    if args.without and not all(_is_derivation(file) or (args.execute and _is_notebook(file)) for file in files):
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
