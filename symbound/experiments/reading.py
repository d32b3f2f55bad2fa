"""A part of a derivation at a time, without repeating the earlier steps that it rests on."""

from dataclasses import dataclass

from symbound.derivation import Derivation
from symbound.report import notebook
from symbound.report.basis import Dependencies
from symbound.report.words import summary
from symbound.steps import Step


@dataclass(frozen=True, repr=False)
class Excerpt:
    steps: list[Step]
    dependencies: Dependencies | None = None

    def _repr_markdown_(self) -> str:
        return notebook.markdown(self.steps, self.dependencies)

    def __repr__(self) -> str:
        return summary(self.steps)


def only(section: Derivation, *wanted: int | str) -> Excerpt:
    """The steps under this section's title, or those of them with these equation numbers or names."""
    checked = section.check()
    steps = [step for step in checked.steps if step.section == checked.title]
    keys = set(map(str, wanted))
    if missing := keys - {key for step in steps for key in (step.equation, step.name)}:
        raise KeyError(f"{checked.title} has no step {', '.join(sorted(missing))}")
    return Excerpt([step for step in steps if not keys or keys & {step.equation, step.name}])


def beneath(section: Derivation, theorem: str) -> Excerpt:
    """One theorem, with the hypotheses and cited results that its certificates rest on."""
    return Excerpt(only(section, theorem).steps, Dependencies(section.check().steps))


def standing(section: Derivation) -> Excerpt:
    """The hypotheses of the whole derivation that this is a section of."""
    return Excerpt([step for step in section.check().steps if not step.section])
