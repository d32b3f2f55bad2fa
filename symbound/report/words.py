"""The words and marks that all reports share."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from symbound.printing import fact_text
from symbound.steps import Checked, Step
from symbound.verdict import Status, Verdict

Shown = Verdict | Step | Sequence[Step] | Checked

# Each outcome has a mark of its own, so that colour is never the only difference.
MARKS = {
    "proved": "✓",
    "conditional": "◐",
    "follows": "↳",
    "refuted": "✗",
    "malformed": "⊘",
    "warning": "△",
    "slip": "!",
    "open": "?",
    "unread": "…",
    "assumed": "•",
    "defined": "≡",
    "cited": "§",
}
MEANINGS = {
    "proved": "holds for every dimension and all values that the hypotheses allow",
    "conditional": "holds wherever its terms are defined, which the hypotheses do not ensure",
    "follows": "proved from statements of the document that are not proved themselves",
    "refuted": "exact values satisfy the hypotheses and violate it",
    "malformed": "the shapes do not fit",
    "warning": "not proved, and there is evidence of a slip",
    "slip": "wrong as printed, caught by the checker, and repaired by a step that is proved",
    "open": "neither proved nor refuted",
    "unread": "the notation is not known",
    "assumed": "a hypothesis",
    "defined": "a name for a formula",
    "cited": "taken from the literature, not checked",
}
_HIDDEN = ("Cc", "Cf", "Cs", "Zl", "Zp")


def outcome(step: Step) -> str:
    """The status, with recorded slips and the kinds of assumption and of open step told apart."""
    if step.erratum:
        return "slip"
    if step.verdict.status is Status.ASSUMED:
        return {"definition": "defined", "cited": "cited"}.get(step.kind, "assumed")
    if step.is_finding and step.file and not step.is_alarm:
        return "warning"
    is_following = step.verdict.status is Status.OPEN and step.verdict.follows_from
    return "follows" if is_following else str(step.verdict.status)


def is_document(checked: Checked) -> bool:
    return not any(step.authored or step.kind == "theorem" for step in checked.steps)


def steps_of(shown: Shown) -> list[Step]:
    if isinstance(shown, Verdict):
        return [Step("", shown, "", 0, shown.latex)]
    return [shown] if isinstance(shown, Step) else list(shown.steps if isinstance(shown, Checked) else shown)


def label(step: Step) -> str:
    """What to call a step beside its formula. The name of a hypothesis often only repeats that formula."""
    number = f"({step.equation})" if step.equation else ""
    if is_in_words(step):
        return number
    if number and step.name.startswith(number):
        return step.name
    is_titled = step.kind == "hypothesis" and _is_a_title(step.name)
    if (claim := step.verdict.claim) and claim.relation == "exists":  # such a fact has words of its own
        is_titled = is_titled and step.name != fact_text(claim)
    if step.kind in ("theorem", "cited") or is_titled:
        return f"{step.name} {number}".strip()
    return step.name if step.kind in ("step", "conclusion") and (step.authored or not step.source) else number


def brief(step: Step) -> str:
    """The label of a row that is read in its place, where its section and its position in a chain go without saying."""
    if outcome(step) != "proved" or step.kind != "step":
        return label(step)
    return re.sub(r" (row|(?<=\) )step) [0-9]+$", "", label(step).removeprefix(f"{step.section}, "))


def told(steps: Iterable[Step]) -> list[Step]:
    """Without the conclusions of chains, which a reader draws unaided. One that fails is told."""
    return [step for step in steps if step.kind != "conclusion" or outcome(step) != "proved"]


def sections(steps: Sequence[Step]) -> Iterator[tuple[str, list[Step]]]:
    """The runs of steps under one title. What stands before the first title is the setting."""
    is_setting = any(step.section for step in steps)
    for title, group in groupby(steps, key=lambda step: step.section):
        run = list(group)
        yield (title or "Setting" * is_setting) + " (ours)" * bool(title and all(step.ours for step in run)), run
        is_setting = False


def title_and_byline(checked: Checked) -> tuple[str, str]:
    """What stands in brackets at the end of a title, such as the authors, gets a line of its own."""
    is_path = any(step.file == checked.title for step in checked.steps)
    title = harmless(file_name(checked.title) if is_path else checked.title, 300)
    parted = re.fullmatch(r"(.+) \(([^()]+)\)", title)
    return (parted[1], parted[2]) if parted else (title, "")


def file_name(path: str) -> str:
    """An export goes to other people, who have no use for its author's folders."""
    return path.replace("\\", "/").rpartition("/")[2]


def is_in_words(step: Step) -> bool:
    """Whether its name is all that it states, as with "the samples are independent"."""
    return step.verdict.status is Status.ASSUMED and step.verdict.claim is None and not step.latex


def _is_a_title(name: str) -> bool:
    return sum(map(str.isalpha, name)) > 3 and not any(sign in name for sign in "=<>≤≥≠≻⪰≺⪯∈∼\\")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def tally(steps: Iterable[Step]) -> dict[str, int]:
    counts = Counter(map(outcome, steps))
    return {name: counts[name] for name in MARKS if counts[name]}


def tally_phrase(name: str, count: int) -> str:
    if name == "slip":
        return f"{counted(count, 'slip')} caught and repaired"
    return counted(count, name) if name == "warning" else f"{count} {name.removesuffix('s' * (count > 1))}"


def summary(steps: Sequence[Step], unfollowed: Sequence[str] = ()) -> str:
    counts = ", ".join(tally_phrase(*pair) for pair in tally(steps).items())
    found = f"{counted(len(steps), 'step')}: {counts}." if steps else "No steps were found."
    return f"{found} {not_checked(unfollowed)}".strip()


def not_checked(unfollowed: Sequence[str]) -> str:
    return f"Mathematics in {counted(len(unfollowed), 'place')} was not checked." if unfollowed else ""


def remarks_on(checked: Checked, folders: bool = True) -> list[tuple[str, str]]:
    """What is said of a whole file, each under its title."""
    places = [place if folders else re.sub(r"^.*?([^/\\]*:[0-9]+: )", r"\1", place) for place in checked.unfollowed]
    return [("warning", warning) for warning in checked.warnings] + [("not checked", place) for place in places]


def harmless(text: str, longest: int | None = None) -> str:
    """One line, in which control characters can neither move a terminal's cursor nor reorder what is shown."""
    if not text.isprintable():
        text = "".join(map(_visible, text))
    return text if longest is None or len(text) <= longest else text[: longest - 1] + "…"


def _visible(character: str) -> str:
    if character in "\t\n\r":
        return " "
    return f"<U+{ord(character):04X}>" if unicodedata.category(character) in _HIDDEN else character
