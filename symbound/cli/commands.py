"""check, export and replay. Each imports only what it runs."""

import json
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from symbound.errors import InputError, NotProved
from symbound.files import check_output, write_atomically
from symbound.projects.papers import Finder, Paper, merged
from symbound.projects.settings import Settings, settings_for
from symbound.report.terminal import Report
from symbound.report.words import counted, harmless, is_document, outcome, summary
from symbound.source.store import DISK
from symbound.steps import Checked

from .streams import complain, progress_bar, reader_may_leave, show, stdout_to_stderr, terminal_width

JSON_FORMAT = 1


def check(args: Namespace) -> int:
    files = list(dict.fromkeys(args.files)) or _project(args)
    given = _hypotheses(args, files)
    if args.certificates is not None:
        check_output(args.certificates, _inputs(args, files))
        if Path(args.certificates).suffix.lower() in (".py", ".tex", ".md", ".ipynb"):
            raise InputError(f"{args.certificates}: --certificates names the file to write, such as proofs.json")
    papers: list[Paper] = []
    whole: list[Checked] = []
    results: list[Checked] = []
    errors: list[str] = []
    failures: list[str] = []
    finder = Finder(guess=not args.macros)
    for file in files:
        with _noted(errors):
            papers += _papers(file, finder)
    with _side_by_side(papers := merged(papers), given, args) as started:
        for paper in papers if files else [None]:
            with _noted(errors):
                _tell_choice(paper, is_in_report=args.format == "text")
                pending = started.get(paper.main) if paper else None
                whole += (found := pending() if pending else _checked(paper, given, args, failures))
                results += map(paper.asked_for, found) if paper else found
    if not (results or failures):
        return 2
    if args.format == "text":
        show(Report(terminal_width(), args.quiet, args.all).everything(results))
    else:
        with reader_may_leave():
            sys.stdout.writelines(f"{line}\n" for line in _formatted(args.format, results, errors))
    if args.certificates is not None and not errors:
        from symbound.certificates import save

        check_output(args.certificates, _sources(whole))
        save(whole, args.certificates)
    if args.strict and (objections := _objections(results)):
        failures.append(f"--strict: {objections}")
    for failure in failures:
        complain(failure)
    return 2 if errors else int(bool(failures) or any(step.is_alarm for checked in results for step in checked.steps))


def _jobs(args: Namespace) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return getattr(args, "jobs", None) or cores or 1


@contextmanager
def _side_by_side(
    papers: Sequence[Paper], given: list[str], args: Namespace
) -> Iterator[dict[str, Callable[[], list[Checked]]]]:
    """With several documents, each has a process to itself. Yields what waits for each one's steps."""
    plain = [one for one in papers if one.store is DISK and not (_is_derivation(one.main) or _is_notebook(one.main))]
    if min(len(plain), _jobs(args)) < 2 or _is_daemonic():
        yield {}
        return
    from multiprocessing import Pool

    import_module("symbound.documents.checking")  # once, and not in each process
    alone = Namespace(macros=args.macros, no_cache=args.no_cache, jobs=1)
    with Pool(min(len(plain), _jobs(args)), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield {one.main: pool.apply_async(_on_disk, (one.main, one.settings, given, alone)).get for one in plain}


def _is_daemonic() -> bool:
    """The worker of a pool or of a cluster may start no pool of its own."""
    from multiprocessing import current_process

    return current_process().daemon


def _on_disk(main: str, settings: Settings, given: list[str], args: Namespace) -> list[Checked]:
    return [_document(Paper(main, settings), given, args)]


def _document(
    paper: Paper, given: list[str], args: Namespace, progress: Callable[[int, int], None] | None = None
) -> Checked:
    from symbound.documents import check_document

    given, macros = [*paper.settings.given, *given], [*paper.settings.macros, *args.macros]
    cache = not getattr(args, "no_cache", False)
    checked = check_document(paper.main, given, macros, progress, store=paper.store, jobs=_jobs(args), cache=cache)
    checked.steps = list(map(paper.silenced, checked.steps))
    return checked


@contextmanager
def _noted(errors: list[str]) -> Iterator[None]:
    """After a file that cannot be used, the others are still checked."""
    try:
        yield
    except InputError as error:
        if str(error) not in errors:
            complain(str(error))
            errors.append(str(error))


def _project(args: Namespace) -> list[str]:
    """With no path, the settings of the current folder stand for their project."""
    settings = None if args.without else settings_for("", DISK)
    return [settings.file] if settings and settings.main else []


def _papers(file: str, finder: Finder) -> list[Paper]:
    return [Paper(file)] if _is_derivation(file) and not Path(file).is_dir() else finder.papers(file)


def _tell_choice(paper: Paper | None, is_in_report: bool) -> None:
    if paper and paper.choice and is_in_report:
        show([[(f"{harmless(paper.choice)}.", "dim")]])
    elif paper and paper.choice:
        complain(harmless(paper.choice))


def _formatted(form: str, results: Sequence[Checked], errors: list[str]) -> list[str]:
    steps = [step for checked in results for step in checked.steps]
    warnings = [warning for checked in results for warning in checked.warnings]
    if form == "json":
        report = {"warnings": warnings, "unfollowed": _unfollowed(results), "errors": errors}
        return [json.dumps({"format": JSON_FORMAT, "steps": [step.to_json() for step in steps], **report}, indent=1)]
    from symbound.report.diagnostics import concise, diagnostics, github, sarif

    for warning in warnings:
        complain(harmless(warning))
    found = list(diagnostics(results))
    if form == "sarif":
        return [sarif(found, errors)]
    return (
        list(map(github, found)) if form == "github" else [*map(concise, found), summary(steps, _unfollowed(results))]
    )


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

    files = [args.file] if args.file is not None else _project(args)
    check_output(args.output, _inputs(args, files))
    options = Options(args.style, args.fragment, args.columns, args.mark_gaps)
    options.check_name(args.output)
    failures: list[str] = []
    given, whole, results = _hypotheses(args, files), list[Checked](), list[Checked]()
    for paper in _papers(files[0], Finder(guess=not args.macros)) if files else [None]:
        _tell_choice(paper, is_in_report=True)
        whole += (found := _checked(paper, given, args, failures))
        results += map(paper.asked_for, found) if paper else found
    steps = [step for checked in results for step in checked.steps]
    if not steps:
        raise InputError("\n".join([_nothing_to_export(args, results), *failures]))
    check_output(args.output, _sources(whole))  # a file that the document includes is an input too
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


def _checked(paper: Paper | None, given: list[str], args: Namespace, failures: list[str]) -> list[Checked]:
    """The failed calls of `require()` are added to `failures`."""
    if paper is None or _is_derivation(paper.main):
        from symbound.derivation import bundled_paper, run_file

        with stdout_to_stderr(), progress_bar(f"Checking {harmless(paper.main if paper else 'the paper')}") as progress:
            if paper is None:
                return [bundled_paper(without=args.without, progress=progress, jobs=_jobs(args))]
            return run_file(paper.main, progress, args.without, failures)
    with stdout_to_stderr(), progress_bar(f"Checking {harmless(paper.main)}") as progress:
        if not (_is_notebook(paper.main) and paper.store is DISK):
            return [_document(paper, given, args, progress)]
        from symbound.jupyter.notebooks import check_notebook

        given, macros = [*paper.settings.given, *given], [*paper.settings.macros, *args.macros]
        is_paper = getattr(args, "style", "") == "paper"
        options = {"execute": args.execute, "without": args.without, "always_markdown": not is_paper}
        results, failed = check_notebook(paper.main, given, macros, progress, **options)
        failures += failed
    for checked in filter(is_document, results):
        checked.steps = list(map(paper.silenced, checked.steps))
    return results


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
