"""The few lines after a document's errors and warnings: what was left out, and what to add so that more is checked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.source.files import NOT_CHECKED, TEX
from symbound.steps import UNKNOWN_COMMAND, Step
from symbound.verdict import BY_A_PART

from .prose import listed
from .words import counted, outcome

MOST_ADDITIONS = 3
MOST_CAVEATS = 2
_MOST_NAMED = 4  # macros


class Addition(NamedTuple):
    words: str
    line: str = ""  # to paste into the document


def missing_files(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.verdict.message.endswith(NOT_CHECKED)]


def caveats(steps: Sequence[Step]) -> Iterator[str]:
    """The commonest things that weaken a verdict."""
    found = [(warning, step) for step in steps if not step.is_finding for warning in step.verdict.warnings]
    found = [(warning, step) for warning, step in found if not warning.startswith(BY_A_PART)]
    first = dict(reversed(found))
    for warning, count in Counter(warning for warning, _ in found).most_common(MOST_CAVEATS):
        yield f"Note on {_steps_from(first[warning], count)}: {warning}."


def additions(steps: Sequence[Step]) -> list[Addition]:
    found = list(_macros(steps))
    waiting = [step for step in steps if step.verdict.suggested_givens and outcome(step) == "open" and not step.ignored]
    added: set[str] = set()
    while waiting and len(found) < MOST_ADDITIONS:
        lacking = Counter(frozenset(step.verdict.suggested_givens) - added for step in waiting)
        # The most steps for the least typing.
        best = max(lacking, key=lambda lines: sum(n for one, n in lacking.items() if one <= lines) / (3 + len(lines)))
        added |= best
        served = [step for step in waiting if added.issuperset(step.verdict.suggested_givens)]
        waiting = [step for step in waiting if not added.issuperset(step.verdict.suggested_givens)]
        lines = dict.fromkeys(line for step in served for line in step.verdict.suggested_givens if line in best)
        words = f"If this is what you mean, add it for {_steps_from(served[0], len(served))}:"
        found.append(Addition(words, comment(f"given {', '.join(lines)}", served[0].file)))
    return found


def comment(text: str, file: str) -> str:
    """A comment for symbound, in the language of the file."""
    is_tex = file.lower().endswith((*TEX, ">"))
    return f"% symbound: {text}" if is_tex else f"<!-- symbound: {text} -->"


def _macros(steps: Sequence[Step]) -> Iterator[Addition]:
    unknown = Counter(match[1] for step in steps if (match := UNKNOWN_COMMAND.search(step.verdict.message)))
    if unknown:
        names = [name for name, _ in unknown.most_common(_MOST_NAMED)]
        names += [counted(len(unknown) - len(names), "other")] * (len(unknown) > len(names))
        yield Addition(
            f"Define {listed(names)}, for {counted(unknown.total(), 'step')}. Macros come from the document, "
            "from the files and packages of its own that it loads, and from --macros FILE."
        )


def _steps_from(first: Step, count: int) -> str:
    return f"{first.file}:{first.line}" + f" and {counted(count - 1, 'more step')}" * (count > 1)
