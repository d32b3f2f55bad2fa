"""From the syntax tree to drafts: letters, sums, products and powers. The other notations are handed in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from symbound.elaborate.context import Context
from symbound.elaborate.draft import Draft, Value, known, product, scalar_function
from symbound.elaborate.factors import Run
from symbound.elaborate.senses import Choices
from symbound.kernel import terms as t
from symbound.syntax.alphabet import is_capital, subscript_letters
from symbound.syntax.bracketing import ending_with, taking_in, unclear
from symbound.syntax.lexemes import Lexeme, is_word, unread
from symbound.syntax.limits import MAX_NESTING, MAX_OPERATIONS
from symbound.syntax.operators import FACTORIAL, HOLE, Template
from symbound.syntax.trees import Node, tree_of, written
from symbound.syntax.usage import Usage, is_transpose, name_of, usage_in

_CONSTANTS = (r"\eta", r"\mu", r"\gamma", r"\kappa", r"\lambda", "L")
_MULTIPLICATION = (r"\cdot", r"\times", "*")


class Notations(NamedTuple):
    """In each list, the first rule that gives a draft counts."""

    factors: Sequence[Callable[[Resolver, Node, Run], Draft | None]]  # for what starts at a node of a run
    wholes: Sequence[Callable[[Resolver, Node], Draft | None]]  # for a whole sum or run
    juxtaposed: Callable[[Resolver, Node, Node, bool], None]  # sees two factors that stand side by side
    joined: Callable[[Resolver, Lexeme, Draft, Draft], Draft | None]  # for two products round a sign such as ⊗


class Resolver:
    """Resolves the formulas that share one `usage`."""

    def __init__(self, notations: Notations, context: Context, usage: Usage, in_hypotheses: bool = False) -> None:
        self.notations, self.context, self.usage = notations, context, usage
        self.draws = context.draws
        self.in_hypotheses = in_hypotheses  # where a guess would reach every later formula unseen
        self.bound: dict[str, Draft] = {}  # the variables of enclosing sums and integrals, and parameters
        self.limits: dict[str, tuple[str, str]] = {}  # of the enclosing sums, as written
        self.doubts = dict(context.doubts)  # what was presumed, each with the hypothesis that would settle it
        self.after_d: list[Node] = []  # the factors that follow a size d
        self.argument: Node | None = None  # the start of the latest whole argument of an unknown function
        self.choices = Choices()
        self.differentiated: set[str] = set()  # the variables of the derivatives so far
        self._operations = self._depth = 0

    @contextmanager
    def binding(self, variables: dict[str, Draft]) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | variables
        try:
            yield
        finally:
            self.bound = outer

    def named_value(self, name: str, place: Lexeme) -> Draft:
        if draft := self.bound.get(name) or self.context.values.get(name):
            return draft
        if name in self.context.functions:
            raise unread(place, f"{name} is a function, and has no argument here")
        if name == r"\pi" and name not in self.usage.transposed | self.usage.variables:
            return known(t.PI)
        if self.is_index(name) and any(letter == name for _, letter in self.usage.subscripted):
            return known(t.index(name))
        if name in self.usage.sizes:
            return known(t.dimension(name))
        if name == "d" and self.usage.differentials:
            raise unread(place, r"this d is a differential or a factor: write `\frac{dy}{dx}`, or declare d")
        return Draft("unknown", data=Value(name, name, is_general=is_capital(name) and not is_word(name)), place=place)

    def is_taken(self, name: str) -> bool:
        return name in self.bound or self.context.knows(name)

    def is_index(self, letter: str) -> bool:
        if draft := self.bound.get(letter):
            return draft.op == "term" and draft.data.op == "index"
        is_candidate = letter in self.context.indices or letter in self.usage.indices
        return is_candidate and letter not in self.context.values and letter not in self.usage.sizes

    def horizon(self, script: Lexeme, base: Draft | None = None) -> Draft | None:
        """The symbol T, if there is one that a superscript T could mean. Beside x_T, (1 − μ)^T and γ^T are rates."""
        term = self.context.term("T")
        first = base.args[0] if base and base.op in ("add", "sub") else None
        is_a_rate = first and first.op == "term" and t.literal(first.data) == 1
        is_a_rate = is_a_rate or (base and base.op == "unknown" and base.data.name in (r"\rho", r"\gamma"))
        is_shown = "T" in self.usage.bare or (
            is_a_rate and any("T" in subscript_letters(x) for x in self.usage.mentioned)
        )
        is_shown = is_shown or bool(is_a_rate and base and base.args and _is_a_product_of_constants(base.args[-1]))
        is_known = "T" in self.bound or (term.shape == t.SCALAR if term else is_shown)
        return self.named_value("T", script) if is_known else None

    def script(self, script: Lexeme) -> Draft:
        return self.expression(tree_of(script.inner))

    def side(self, node: Node) -> Draft:
        """An expression in a place where a bare 0 takes the shape of its neighbours."""
        is_zero = node.kind == "NUMBER" and node.text == "0" and not node.scripts
        return Draft("zero") if is_zero else self.expression(node)

    def expression(self, node: Node) -> Draft:
        for rule in self.notations.wholes if node.kind in ("sum", "run") else ():
            if draft := rule(self, node):
                return draft
        match node.kind:
            case "list" | "chain":
                raise unread(node.marks[0], "a value is expected here, and this is a list or a statement")
            case "sum":
                return self.terms(node)
            case "signed":
                draft = self.expression(node.children[0])
                for sign in reversed(node.marks):
                    draft = self._signed(sign, draft)
                return draft
        if node.is_group("{") and not node.scripts:
            return self.expression(node.children[0])
        return self.product(Run(node.factors))

    def terms(self, total: Node) -> Draft:
        terms = [self.side(child) for child in total.children]
        signed = (self._signed(sign, term) for sign, term in zip(total.marks, terms[1:], strict=True))
        return Draft("add", terms[0], *signed) if total.marks else terms[0]

    def _signed(self, sign: Lexeme, draft: Draft) -> Draft:
        return Draft("neg", draft, place=sign) if sign.text == "-" else draft

    def product(self, run: Run, first: Draft | None = None) -> Draft:
        """All that is left of a run, after a first factor that has been taken from it."""
        factors, signs = [first or self.unit(run)], dict[int, Lexeme]()
        while node := run.peek():
            if node.kind != "JOIN":
                if node.kind == "NUMBER" and run.previous().kind == "NUMBER" and not run.previous().scripts:
                    raise unread(node.lexeme, r"two numbers stand side by side: join them, or write `\cdot`")
                if self.in_hypotheses and written(run.previous()) == "0":
                    raise unread(node.lexeme, r"it follows a 0: put a comma between two hypotheses, or write `\cdot`")
                if node.is_group("(") and self._combines_functions(run.previous()):
                    raise unread(node.lexeme, r"it is the argument of several functions or a factor: write it out")
                is_leading = all(factor.op == "term" and factor.data.op == "number" for factor in factors[:-1])
                self.notations.juxtaposed(self, run.previous(), node, is_leading)
                factors.append(self.unit(run))
            elif run.take().text in _MULTIPLICATION:
                signs[len(factors)] = node.lexeme
                factors.append(self.unit(run))
            elif node.text == "/":
                quotient = Draft("div", product(*factors, signs=signs), self.unit(run), place=node.lexeme)
                factors, signs = [quotient], {}
                if (after := run.peek()) and after.kind != "JOIN":
                    last = next((one for one, join in pairwise(run.rest()) if join.kind == "JOIN"), run.nodes[-1])
                    cause = r"`a/bc` is `a/(bc)` or `(a/b)c`: add brackets, or write `\frac`"
                    raise unclear(node.lexeme, cause, taking_in(node, last), ending_with(run.previous()))
            else:
                left, right = product(*factors, signs=signs), self.product(run)
                if draft := self.notations.joined(self, node.lexeme, left, right):
                    return draft
                value = Value(Template(rf"\left({HOLE} {node.text} {HOLE}\right)"), run.written(), is_general=True)
                return Draft("apply", left, right, data=value, place=node.lexeme)
        return product(*factors, signs=signs)

    def _combines_functions(self, node: Node) -> bool:
        """As (f + g) does, unless f and g are declared as values."""
        if not node.is_group("("):
            return False
        names = usage_in(node).mentioned
        known = [name for name in names if name in self.context.functions or name in self.context.signatures]
        guessed = [name for name in names if name in ("f", "g", "h") and not self.context.knows(name)]
        return len(names) > 1 and len({*known, *guessed}) == len(names) and "(" not in written(node.children[0])

    def unit(self, run: Run) -> Draft:
        """The next factor of a run, or the next operator with its operand."""
        node = self._with_known_exponents(run.take())
        self._operations += 1
        if self._operations > MAX_OPERATIONS:
            raise unread(node.lexeme, f"the formula has more than {MAX_OPERATIONS:,} factors")
        if self._depth > MAX_NESTING:
            raise unread(node.lexeme, f"it is nested more than {MAX_NESTING} deep")
        self._depth += 1
        try:
            for rule in self.notations.factors:
                if draft := rule(self, node, run):
                    return draft
            causes = {r"\infty": "it is read as a limit only", r"\dots": "write the sum or the product with limits"}
            raise unread(node.lexeme, causes.get(node.text, "it cannot stand here"))
        finally:
            self._depth -= 1

    def _with_known_exponents(self, node: Node) -> Node:
        """An upright word as a superscript labels a name, as in x^new, unless the word is a symbol."""
        label = node.script("LABEL")
        if label is None or label.inner[0].text not in self.context.values or name_of(node).text in self.context.values:
            return node
        return node._replace(scripts=tuple(s._replace(kind="SUP") if s is label else s for s in node.scripts))

    def raised(self, draft: Draft, scripts: Sequence[Lexeme]) -> Draft:
        """A value under its powers, transposes and factorials."""
        for before, script in zip((None, *scripts), scripts, strict=False):
            texts = [lexeme.text for lexeme in script.inner]
            if script.kind == "BANG" and before and before.kind == "BANG":  # n!! is not (n!)!
                draft = scalar_function(Template(f"{draft.data.name}!", FACTORIAL), *draft.args)
            elif script.kind == "BANG":
                draft = scalar_function(Template(rf"\left({HOLE}\right)!", FACTORIAL), draft)
            elif script.kind == "PRIME":
                raise unread(
                    script, r"a prime after a bracket is a transpose or a derivative: write `^\top` or `\frac`"
                )
            elif script.kind != "SUP":
                raise unread(script, "this script is read on a name only")
            elif texts == ["-", "1"]:
                draft = Draft("inv", draft, place=script)
            elif is_transpose(script):
                if texts[-1] == "T":
                    draft = Draft("T", draft, data=self.horizon(script, draft), place=script)
                else:
                    draft = Draft("transpose", draft, place=script)
                draft = Draft("inv", draft, place=script) if texts[:-1] else draft
            else:
                draft = Draft("pow", draft, self.script(script), place=script)
        return draft


def _is_a_product_of_constants(draft: Draft) -> bool:
    """As the ημ and the μ/L of a contraction are."""
    if draft.op == "neg":
        return _is_a_product_of_constants(draft.args[0])
    names = (one.data.name if one.op == "unknown" else one.data.data if one.op == "term" else "" for one in draft.args)
    return draft.op in ("mul", "div") and all(name in _CONSTANTS or not isinstance(name, str) for name in names)
