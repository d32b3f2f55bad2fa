"""One section of a derivation at a time, without repeating the earlier ones that it rests on."""

from dataclasses import dataclass

from symbound.derivation import Derivation
from symbound.report import notebook
from symbound.report.basis import Dependencies
from symbound.report.words import summary
from symbound.steps import Step


@dataclass(frozen=True, repr=False)
class Excerpt:
    steps: list[Step]
    dependencies: Dependencies

    def _repr_markdown_(self) -> str:
        blocks = [notebook.markdown(self.steps)]
        for theorem in (step for step in self.steps if step.kind == "theorem"):
            basis = zip(("assumes", "cites", "rests on the unproved"), self.dependencies.beneath(theorem), strict=True)
            blocks += [
                f"**{theorem.name} {verb}:** {'; '.join(one.name for one in supports)}"
                for verb, supports in basis
                if supports
            ]
        return "\n\n".join([*blocks, repr(self)])

    def __repr__(self) -> str:
        return summary(self.steps)


def only(section: Derivation, standing: bool = False) -> Excerpt:
    """The steps under this section's title and, with `standing`, the hypotheses of the whole derivation."""
    checked = section.check()
    steps = [step for step in checked.steps if step.section == checked.title or (standing and not step.section)]
    return Excerpt(steps, Dependencies(checked.steps))
