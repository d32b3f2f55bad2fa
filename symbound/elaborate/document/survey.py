"""What one pass over a whole document shows of its names."""

from symbound.outline.document import Outline
from symbound.outline.statements import Statement
from symbound.prose.cues import Cue, rewrites
from symbound.prose.letters import Said
from symbound.syntax.binding import differentiated

_NEAR = 6  # statements before a row, among which one may change its variables


class Survey:
    def __init__(self, outline: Outline) -> None:
        self._statements = outline.statements
        self.upcoming: dict[tuple[int, str], Statement] = {}  # the first formula for each name, by part of the document
        self.solutions: set[Statement] = set()  # rows that solve for a name which the rows above them hold
        self._introduced: dict[str, int] = {}  # the display at which the text first takes a letter for a variable
        variables = {name for one in outline.statements for name in differentiated(one.formula)}
        claimed: set[tuple[int, str]] = set()
        for one in outline.statements:
            if (head := one.defined) is None:
                if not one.link.continues and not one.is_inline and one.cue is Cue.SOLVE:
                    claimed.update((one.display_number, name) for name in one.formula.mentions)
            elif (one.display_number, head.name) in claimed and one.cue not in (Cue.DEFINE, Cue.WHERE):
                self.solutions.add(one)
            elif head.name not in variables and not one.is_one_case:  # a derivative is claimed at every point
                self.upcoming.setdefault((one.part, head.name), one)
        for note in outline.notes:
            if note.annotation.said in (Said.ARBITRARY, Said.EXPLAINED):
                self._introduced.setdefault(note.annotation.name, note.display_number)
        sets_pi = (one for one in outline.statements if one.link.left.spelling == r"\pi" and one.link.relation == "=")
        self._sets_pi = next((one for one in sets_pi if r"\pi" not in one.link.right.mentions), None)

    def is_variable(self, letter: str, at: Statement) -> bool:
        """Whether the text has introduced e or π as a variable, or set π to a value."""
        is_set = letter == r"\pi" and self._sets_pi is not None and self._sets_pi.position < at.position
        return is_set or self._introduced.get(letter, at.display_number + 1) <= at.display_number

    def changes_variables(self, statement: Statement, parameters: tuple[str, ...]) -> bool:
        """Whether `m(a, c) = ..` may be a function of these parameters, written in others."""
        head = statement.link.left.head
        if head is None or statement.link.continues or not (new := set(head.parameters) - set(parameters)):
            return False
        old, near = (
            set(parameters) - set(head.parameters),
            range(max(0, statement.position - _NEAR), statement.position),
        )
        equations = (self._statements[k] for k in near if self._statements[k].link.relation == "=")
        mentioned = (set(other.formula.mentions) for other in equations if head.name not in other.formula.mentions)
        return bool(parameters) and (rewrites(statement.display.lead) or any(m & old and m & new for m in mentioned))
