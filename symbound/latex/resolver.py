"""From the syntax tree to drafts: sums, products, brackets and powers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from symbound.kernel import terms as t
from symbound.latex import calculus, calls, derivatives, differentials, functions, letters, numbers, probability, reach
from symbound.latex.context import Context
from symbound.latex.draft import HOLE, Draft, Value, known, product, scalar_function
from symbound.latex.forks import Choices
from symbound.latex.limits import MAX_NESTING, MAX_OPERATIONS
from symbound.latex.run import Run
from symbound.latex.syntax import Node, parse_tokens, written
from symbound.latex.tokens import Token, spell, unread
from symbound.latex.usage import Usage, barred_name, is_transpose, name_of, plain_name, usage_in
from symbound.latex.vocabulary import FROBENIUS

_MULTIPLICATION = (r"\cdot", r"\times", "*")


class Resolver:
    """Resolves the formulas that share one `usage`."""

    def __init__(self, context: Context, usage: Usage, in_hypotheses: bool = False) -> None:
        self.context, self.usage = context, usage
        self.in_hypotheses = in_hypotheses  # where a guess would reach every later formula unseen
        self.bound: dict[str, Draft] = {}  # the variables of enclosing sums and integrals, and parameters
        self.limits: dict[str, tuple[str, str]] = {}  # of the enclosing sums, as written
        self.doubts = dict(context.doubts)  # what was presumed, each with the hypothesis that would settle it
        self.after_d: list[Node] = []  # the factors that follow a size d
        self.argument: Node | None = None  # the start of the latest whole argument of an unknown function
        self.choices = Choices()
        self.has_derivative = False  # so far
        self._operations = self._depth = 0

    @contextmanager
    def binding(self, variables: dict[str, Draft]) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | variables
        try:
            yield
        finally:
            self.bound = outer

    def script(self, script: Token) -> Draft:
        return self.expression(parse_tokens(script.inner))

    def side(self, node: Node) -> Draft:
        """An expression in a place where a bare 0 takes the shape of its neighbours."""
        is_zero = node.kind == "NUMBER" and node.text == "0" and not node.scripts
        return Draft("zero") if is_zero else self.expression(node)

    def expression(self, node: Node) -> Draft:
        match node.kind:
            case "list" | "chain":
                raise unread(node.marks[0], "a value is expected here, and this is a list or a statement")
            case "sum":
                node = reach.as_meant(self, node)
                calculus.require_indices_inside(node)
                terms = [self.side(child) for child in node.children]
                signed = (self._signed(sign, term) for sign, term in zip(node.marks, terms[1:], strict=True))
                return Draft("add", terms[0], *signed) if node.marks else terms[0]
            case "signed":
                draft = self.expression(node.children[0])
                for sign in reversed(node.marks):
                    draft = self._signed(sign, draft)
                return draft
        if node.is_group("{") and not node.scripts:
            return self.expression(node.children[0])
        return self.product(Run(node.factors))

    def _signed(self, sign: Token, draft: Draft) -> Draft:
        return Draft("neg", draft, place=sign) if sign.text == "-" else draft

    def product(self, run: Run, first: Draft | None = None) -> Draft:
        """All that is left of a run, after a first factor that has been taken from it."""
        factors, signs = [first or self.unit(run)], dict[int, Token]()
        while node := run.peek():
            if node.kind != "JOIN":
                if node.kind == "NUMBER" and run.previous().kind == "NUMBER" and not run.previous().scripts:
                    raise unread(node.token, r"two numbers stand side by side: join them, or write `\cdot`")
                if self.in_hypotheses and written(run.previous()) == "0":
                    raise unread(node.token, r"it follows a 0: put a comma between two hypotheses, or write `\cdot`")
                if node.is_group("(") and self._combines_functions(run.previous()):
                    raise unread(node.token, r"it is the argument of several functions or a factor: write it out")
                is_leading = all(factor.op == "term" and factor.data.op == "number" for factor in factors[:-1])
                differentials.note(self, run.previous(), node, is_leading)
                factors.append(self.unit(run))
            elif run.take().text in _MULTIPLICATION:
                signs[len(factors)] = node.token
                factors.append(self.unit(run))
            elif node.text == "/":
                quotient = Draft("div", product(*factors, signs=signs), self.unit(run), place=node.token)
                factors, signs = [quotient], {}
                if (after := run.peek()) and after.kind != "JOIN":
                    raise unread(node.token, r"`a/bc` is `a/(bc)` or `(a/b)c`: add brackets, or write `\frac`")
            else:
                left, right = product(*factors, signs=signs), self.product(run)
                value = Value(rf"\left({HOLE} {node.text} {HOLE}\right)", run.written(), is_general=True)
                return Draft("apply", left, right, data=value, place=node.token)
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
            raise unread(node.token, f"the formula has more than {MAX_OPERATIONS:,} factors")
        if self._depth > MAX_NESTING:
            raise unread(node.token, f"it is nested more than {MAX_NESTING} deep")
        self._depth += 1
        try:
            return (
                derivatives.derivative(self, node, run)
                or probability.operator(self, node, run)
                or (functions.operator(self, node, run) if node.kind == "OPERATOR" else None)
                or (calls.increment(self, node, run) if node.kind == "NAME" else None)
                or (calls.call(self, node, run) or letters.value(self, node) if node.kind == "NAME" else None)
                or self._atom(node, run)
            )
        finally:
            self._depth -= 1

    def _with_known_exponents(self, node: Node) -> Node:
        """An upright word as a superscript labels a name, as in x^new, unless the word is a symbol."""
        label = node.script("LABEL")
        if label is None or label.inner[0].text not in self.context.values or name_of(node).text in self.context.values:
            return node
        return node._replace(scripts=tuple(s._replace(kind="SUP") if s is label else s for s in node.scripts))

    def _atom(self, node: Node, run: Run) -> Draft:
        match node.kind:
            case "NUMBER":
                if node.text in ("0", "1") and node.script("SUB"):
                    return letters.value(self, node._replace(kind="NAME", token=letters.bold(node.token)))
                return numbers.number(self, node, run)
            case "group":
                return self._group(node)
            case "fraction" if node.text == r"\frac":
                draft = Draft("div", *map(self.expression, node.children), place=node.token)
            case "fraction":
                draft = scalar_function(r"\mathrm{binom}", *map(self.expression, node.children))
            case "root":
                draft = self._root(node)
            case "accent":
                name = f"{node.text}{{{HOLE}}}"
                draft = Draft("apply", self.expression(node.children[0]), data=Value(name, name, "operand"))
            case "integral":
                draft = calculus.integral(self, node, run)
            case _:
                causes = {r"\infty": "it is read as a limit only", r"\dots": "write the sum or the product with limits"}
                raise unread(node.token, causes.get(node.text, "it cannot stand here"))
        return self.raised(draft, node.scripts)

    def _root(self, node: Node) -> Draft:
        radicand = self.expression(node.children[0]._replace(scripts=()))
        degree = self.script(node.token) if node.token.inner else known(t.TWO)
        value = t.literal(degree.data) if degree.op == "term" else None
        if value == 2:
            return Draft("sqrt", radicand, place=node.token)
        if value and value % 2 == 0:
            return Draft("pow", radicand, Draft("div", known(t.ONE), degree), place=node.token)
        # An odd root of a negative number is real, and the power 1/3 of one is undefined.
        return Draft("root", radicand, degree, place=node.token)

    def _group(self, node: Node) -> Draft:
        inside = node.children[0]
        match node.text + node.marks[0].text:
            case "()" | "[]" | r"\{\}":
                draft = self.expression(inside)
            case "{}":
                if inside.kind in ("sum", "signed") or (node.scripts and not _is_bracketed_already(inside)):
                    raise unread(node.token, "these braces group in the source but not in print: write brackets")
                draft = self.expression(inside)
            case "||" if letters.is_barred_name(self, node):
                draft = letters.named_value(self, str(barred_name(node)), node.token)
            case "||":
                draft = Draft("bars", self.expression(inside), place=node.token)
            case r"\|\|":
                return self._norm(node)
            case r"\langle\rangle":
                return probability.angle_brackets(self, node)
            case r"\lfloor\rfloor" | r"\lceil\rceil":
                draft = scalar_function(f"{node.text} {HOLE} {node.marks[0].text}", self.expression(inside))
            case _:
                raise unread(node.token, f"it is closed by `{node.marks[0].text}`")
        if subscript := node.script("SUB"):
            if node.text == "[" and node.script("SUP") and not letters.template(self, subscript)[1]:
                raise unread(subscript, "a difference between two limits is not read: write it out")
            draft = letters.entry(self, draft, subscript, written(node))
        return self.raised(draft, node.without(node.script("SUB")).scripts)

    def _norm(self, node: Node) -> Draft:
        operand, subscript = self.expression(node.children[0]), node.script("SUB")
        scripts = node.without(subscript).scripts
        kind = spell(subscript.inner) if subscript else ""
        if subscript is None or kind in ("2", r"\ell_{2}", *FROBENIUS):
            return self.raised(
                Draft("norm", operand, data="F" if kind in FROBENIUS else None, place=node.token), scripts
            )
        weight = letters.lookup(self, subscript)
        if weight is None or (weight.op == "term" and weight.data.shape == t.SCALAR):
            template, varying = letters.template(self, subscript)
            return self.raised(scalar_function(rf"\|{HOLE}\|{template}", operand, *varying), scripts)
        square = product(Draft("transpose", operand), self.script(subscript), operand)
        if scripts and [token.text for token in scripts[0].inner] == ["2"]:
            return self.raised(square, scripts[1:])
        return self.raised(Draft("sqrt", square, place=node.token), scripts)

    def raised(self, draft: Draft, scripts: Sequence[Token]) -> Draft:
        """A value under its powers, transposes and factorials."""
        for script in scripts:
            texts = [token.text for token in script.inner]
            if script.kind == "BANG":
                draft = scalar_function(rf"\left({HOLE}\right)!", draft)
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
                    draft = Draft("T", draft, data=letters.horizon(self, script), place=script)
                else:
                    draft = Draft("transpose", draft, place=script)
                draft = Draft("inv", draft, place=script) if texts[:-1] else draft
            else:
                draft = Draft("pow", draft, self.script(script), place=script)
        return draft


def _is_bracketed_already(node: Node) -> bool:
    """Whether a script after the node would, in print too, belong to all of it."""
    is_call = len(node.factors) == 2 and node.factors[1].kind == "group" and plain_name(node.factors[0]) is not None
    return node.kind != "run" or is_call
