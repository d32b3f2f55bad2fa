"""Hypotheses are read together, so that their order does not matter: declarations, then definitions, then the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from graphlib import CycleError, TopologicalSorter

from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.latex import definitions, differentials, letters, randomness
from symbound.latex.binders import kept_apart
from symbound.latex.builder import RELATIONS, Builder
from symbound.latex.clauses import CONDITION, without_quantifier
from symbound.latex.context import Context
from symbound.latex.dependence import Dependence
from symbound.latex.draft import Draft, Value, known, parts
from symbound.latex.idioms import in_symbols
from symbound.latex.inference import COUNT_LETTERS, Shapes, infer
from symbound.latex.logarithms import take_convention
from symbound.latex.probability import gaussian, law_of
from symbound.latex.reading import IllShaped, declaration
from symbound.latex.resolver import Resolver
from symbound.latex.statements import Space, Statement, size_names, statements
from symbound.latex.syntax import Node, parse, written
from symbound.latex.tokens import unread
from symbound.latex.usage import (
    IDENTITIES,
    SIZE_LETTERS,
    Head,
    Usage,
    head_of,
    name_of,
    plain_name,
    usage_in,
    usage_of,
    value_name,
)
from symbound.syntax.names import core, is_bold, is_capital
from symbound.verdict import Premise

MAX_FORMULAS_AHEAD = 24  # that are consulted on the shapes that the hypotheses leave open


@contextmanager
def _blaming(text: str) -> Iterator[None]:
    try:
        yield
    except Unread as error:
        error.args = (f"in the hypothesis `{text if len(text) <= 80 else text[:77] + '...'}`: {error}",)
        raise


def _usages(texts: Sequence[str]) -> Iterator[tuple[str, Usage]]:
    for text in texts:
        with suppress(Unread):
            yield text, usage_of(text)


def dimension_names(texts: Sequence[str], ahead: Sequence[str] = ()) -> set[str]:
    """The letters that these hypotheses and formulas use as sizes or as limits of sums."""
    names = {name for text in texts for name in size_names(in_symbols(text))}
    usages = [usage for _, usage in _usages([*map(without_quantifier, texts), *ahead])]
    return names.union(*(usage.sizes - usage.indices for usage in usages))


def _looks_like_a_matrix(name: str) -> bool:
    return is_capital(name) and name[0] != "|" and core(name) not in COUNT_LETTERS


class Hypotheses:
    """Adds to a context, which is left half changed if a hypothesis cannot be read."""

    def __init__(self, context: Context, texts: Sequence[str], ahead: Sequence[str]) -> None:
        self.context, self.ahead = context, list(_usages(ahead))
        self.usage, self.statements = Usage(), list[Statement]()
        texts = [in_symbols(text) for text in texts if not take_convention(context, text)]
        for text in texts:
            with _blaming(text):
                found = statements(text)
                self.usage.add(usage := usage_of(without_quantifier(text)))
            self.statements += [s._replace(left=s.right, right=s.left) if s.sign.text == "=:" else s for s in found]
            if not any(statement.last for statement in found) and text == without_quantifier(text):
                # A hypothesis on i itself, such as i ≠ j, makes it one number: the others are not for each i.
                context.indices -= usage.bare - usage.indices - {letter for _, letter in usage.subscripted}
            else:
                context.indices |= {letter for _, letter in usage.subscripted if letter in usage.bare} - {found[0].last}
        self.sizes = {name for text in texts for name in size_names(text)}
        self.resolver = Resolver(context, self.usage, in_hypotheses=True)
        self.drafts: list[tuple[Statement, Draft]] = []
        self._laws: dict[Term, tuple[Term, ...] | None] = {}
        self.stated: dict[str, t.Shape] = {}  # by these hypotheses

    def read(self) -> list[Premise]:
        self._look_ahead()
        self._claim_constants()
        others = []
        for statement in self.statements:
            with _blaming(statement.source):
                self._require_no_bound_on_an_index(statement)
                others += [] if self._declare(statement) else [statement]
        for statement in others:
            self.context.link_families(usage_in(statement.left, statement.right))
        if len(self.ahead) == 1:
            self._free_entries(others, self.ahead[0][1])
        for statement in self._define(others):
            with _blaming(statement.source):
                self.drafts += [(statement, draft) for draft in self._relations(statement)]
                differentials.require_none(self.resolver)
        return self._build() if self.drafts else []

    def _look_ahead(self) -> None:
        defined = {value_name(statement.left) for statement in self.statements if statement.sign.text in (":=", "=:")}
        # A vector is no size, and nor is an integer that may be 0.
        others = {
            value_name(s.left)
            for s in self.statements
            if s.space and (s.space.shape != SCALAR or s.space.kind == "integer")
        }
        self.sizes |= self.usage.sizes - self.usage.indices - others - defined
        for _, usage in self.ahead:
            self.context.indices |= usage.indices - self.usage.bare
            sizes = {name for name in usage.sizes - usage.indices - defined - others if name in self.usage.mentioned}
            self.sizes |= {name for name in sizes if len(self.ahead) == 1 or core(name) in SIZE_LETTERS}
        if len(self.ahead) == 1:
            self.usage.bare |= self.ahead[0][1].bare
        for name in sorted(self.sizes):
            term = self.context.term(name)
            if name in self.context.values and term is not t.dimension(name):
                raise Unread(f"two symbols have the name {name}: one is a size, and one is not")
            self.context.values[name] = known(t.dimension(name))

    def _claim_constants(self) -> None:
        """A hypothesis on e, π or I alone, such as I > 0, would be idle for the constant: it declares a symbol."""
        for left, sign, right, *_ in self.statements:
            is_bound = sign.text in RELATIONS and "NUMBER" in (left.kind, right.kind)
            is_range = sign.text == r"\sim" or (sign.text == r"\in" and right.kind == "group")
            is_noise = sign.text == "=" and right.kind == "sum" and plain_name(right.children[-1]) == "e"  # y = ax + e
            for name in ["e"] if is_noise else map(plain_name, (left, right) if is_bound else (left,)):
                is_solved_for = sign.text == "=" and name in ("e", r"\pi")
                if name in ("e", r"\pi", "I") and (is_bound or is_range or is_solved_for):
                    self.context.values.setdefault(
                        name, Draft("unknown", data=Value(name, name, is_general=name == "I"))
                    )

    def _require_no_bound_on_an_index(self, statement: Statement) -> None:
        """Beside `x_i = 0`, which is for each i, `i > k` is a condition and no fact."""
        usage, head = usage_in(statement.left, statement.right), head_of(statement.left)
        loose = usage.bare - usage.indices - {letter for _, letter in usage.subscripted}
        if len(statements(statement.source)) > 1:
            loose |= {plain_name(side) or "" for side in (statement.left, statement.right)}
        loose -= set(head.parameters if head else ())
        for _, letter in sorted(self.usage.subscripted):
            if letter in loose and letter in self.context.indices and letter not in self.context.values:
                raise unread(statement.sign, f"it restricts the index {letter}, and {CONDITION}")

    def _free_entries(self, statements: list[Statement], claim: Usage) -> None:
        """If a vector occurs only as its entries in sums over its whole size, they are a family of free scalars."""
        usage = usage_in(*(side for statement in statements for side in (statement.left, statement.right)))
        usage.add(claim)
        for name, (rows, columns) in self.stated.items():
            letters_below = {letter for base, letter in usage.subscripted if base == name}
            is_plain = name not in usage.mentioned and not any(
                other.startswith(name + "_") for other in usage.transposed
            )
            if columns == 1 and rows in usage.sizes and is_plain and letters_below and letters_below <= usage.indices:
                self.context.families.setdefault((name, 1), SCALAR)

    def _declare(self, statement: Statement) -> bool:
        """Note a statement that gives a shape, a set or a distribution. True if it says nothing more."""
        left, sign, right, _, last, space, _ = statement
        context, name = self.context, value_name(left)
        if sign.text == r"\to" and name:
            context.signatures[name] = space.shape if space and not space.sign else self._refuse(statement)
            return True
        if sign.text in ("=", ":=") and name and (space or gaussian(context, right)):
            if space and (space.shape[1] != 1 or space.sign):
                self._refuse(statement)
            context.sets.update({name: space.shape[0]} if space else {})
            context.distributions.update({} if space else {name: right})
            return True
        if last and not (space and not space.sign and space.kind == "real"):
            subscripted = usage_in(left, right).subscripted
            context.ranges.update((base, last) for base, letter in subscripted if letter in context.indices)
        if sign.text != r"\in" or space is None:
            return False
        if name is None or (space.sign == "=" and not is_capital(name)):
            self._refuse(statement)
        self._declare_name(left, str(name), space)
        return not space.sign and space.kind != "integer"

    def _refuse(self, statement: Statement) -> t.Shape:
        raise unread(
            statement.sign,
            f"`{written(statement.right)[:40]}` is not read as a set for `{written(statement.left)[:40]}`",
        )

    def _declare_name(self, node: Node, name: str, space: Space) -> None:
        context, shape = self.context, space.shape
        context.matrix_sizes.update({size: None for size in shape if isinstance(size, str)})
        if name in IDENTITIES and name not in context.values and shape[0] == shape[1] != 1 and not space.sign:
            context.identity_size = shape[0]
            return
        if node.text == r"\mathbf{0}":
            return
        if node.text == r"\mathbf{1}":  # it is not any vector of that shape
            context.values[name] = known(t.apply(name, (), shape))
            return
        subscript = node.script("SUB") if node.kind == "NAME" else None
        places = letters.subscripts(self.resolver, subscript) if subscript else None
        if places and all(place.op == "term" and place.data.op == "index" for place in places):
            before = context.families.setdefault((name_of(node).base, len(places)), shape)
        elif (term := context.term(name)) and name not in context.guessed:
            before = term.shape
        else:
            context.values[name], before = known(t.symbol(name, shape)), shape
            context.guessed.discard(name)
            context.inferred.discard(name)
            context.unsized.discard(name)
            self.stated[name] = shape
        if before != shape:
            raise Unread(
                f"two symbols have the name {name}: `{declaration(name, before)}` and `{declaration(name, shape)}`"
            )

    def _define(self, undecided: list[Statement]) -> list[Statement]:
        """Enter the definitions, each after those that it uses, and give back the other statements."""
        chosen, others = dict[str, Statement](), []
        for statement in undecided:
            head = head_of(statement.left)
            if head and head.name not in chosen and self._is_definition(statement, head):
                chosen[head.name] = statement
            else:
                others.append(statement)
        graph = {name: sorted(usage_in(s.right).mentioned.keys() & chosen.keys()) for name, s in chosen.items()}
        try:
            order = list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            raise Unread(f"{error.args[1][0]} is defined in terms of itself") from None
        for name in order:
            statement = chosen[name]
            with _blaming(statement.source):
                if any(other.is_partial and value_name(other.left) == name for other in self.statements):
                    raise Unread(f"a function is defined for all arguments, and {name} is declared for some only")
                draft = definitions.enter(self.resolver, statement.left, statement.right)
            self.drafts.append((statement, draft))
        return others

    def _is_definition(self, statement: Statement, head: Head) -> bool:
        """Any other statement with `:=` is an equation, such as one on a symbol that is already in use."""
        context, sign = self.context, statement.sign.text
        if context.knows(head.name) and head.name not in self.stated and head.name not in context.signatures:
            return False
        if sign != "=":
            return sign in (":=", "=:", r"\equiv")
        if value_name(statement.left):
            return False
        # `f(x) = x^2` speaks of every x. `f(x) = 0`, `f(x) = x` and `f(x_0) = 2 x_0` speak of one.
        function, mentioned = name_of(statement.left.factors[0]).text, usage_in(statement.right).mentioned
        letters_used = list(usage_in(statement.left.factors[1]).mentioned)
        is_general = all(
            name in mentioned and name == core(name) or is_bold(name) and name in mentioned for name in letters_used
        )
        is_formula = is_general and plain_name(statement.right) is None and head.name not in mentioned
        return is_formula and function not in context.values

    def _relations(self, statement: Statement) -> Iterator[Draft]:
        left, sign, right, _, _, space, _ = statement
        r, text = self.resolver, "=" if sign.text in (":=", "=:") else sign.text
        if text in RELATIONS:
            stated = Draft("relation", r.side(left), r.side(right), data=text, place=sign)
            yield _full_rank(stated) or stated
            return
        member = r.expression(left)
        if text == r"\sim":
            if member.op not in ("unknown", "item") and (member.op != "term" or member.data.op != "symbol"):
                raise unread(sign, "a law is read for a plain symbol only")
            law = law_of(self.context, left, right)
            yield Draft("law", member, r.side(law[0]), r.expression(law[1])) if law else Draft("random", member)
        elif text == r"\in" and space:
            other = Draft("transpose", member) if space.sign == "=" else Draft("zero")
            yield from [Draft("relation", member, other, data=space.sign, place=sign)] * bool(space.sign)
            yield from [Draft("integer", member)] * (space.kind == "integer")
        elif text == r"\in" and right.is_group("(", "[") and len(right.children[0].members) == 2 and not right.scripts:
            low, high = right.children[0].members
            if written(low) != r"-\infty":
                relation = ">" if right.text == "(" else r"\geq"
                yield Draft("relation", member, r.expression(low), data=relation, place=sign)
            if written(high) not in (r"\infty", r"+\infty"):
                relation = "<" if right.marks[0].text == ")" else r"\leq"
                yield Draft("relation", member, r.expression(high), data=relation, place=sign)
            yield Draft("scalar", Draft("add", member, known(t.ONE)))
        elif text == r"\in" and (size := self.context.sets.get(plain_name(right) or "")):
            yield Draft("scalar", Draft("add", member, known(t.zero((size, 1)))))
        elif text == r"\in":
            self._refuse(statement)
        else:
            raise unread(sign, "this relation states no fact that a proof could use")

    def _shapes(self, roots: list[Draft]) -> tuple[Shapes, set[str]]:
        """The formulas ahead may settle what the hypotheses leave open, but never count as declaring it."""
        shapes = infer(*roots)
        forced, consulted = shapes.forced, 0
        unsettled = {value.name for key, value in shapes.values.items() if key not in shapes.exact}
        self.context.unsized |= unsettled
        for text, usage in self.ahead if unsettled and shapes.fits else ():
            names = [*usage.mentioned, *dict(usage.subscripted)]
            if consulted < MAX_FORMULAS_AHEAD and not unsettled.isdisjoint(names):
                consulted += 1
                with suppress(Unread):
                    more = roots + definitions.links(Resolver(self.context, usage), parse(text))
                    has_domain = any(part.op == "volume" and part.data for part in parts(*more[len(roots) :]))
                    if not has_domain and (trial := infer(*more)).fits:
                        roots, shapes = more, trial
        return shapes, forced

    def _build(self) -> list[Premise]:
        context = self.context
        roots = [draft for _, draft in self.drafts]
        shapes, forced = self._shapes(roots)
        builder = Builder(context, shapes)
        forced |= {part.data.key for d in roots if d.op == "law" for part in parts(d) if part.op in ("unknown", "item")}
        bound = {part.args[1] for part in parts(*roots) if part.op in ("integral", "volume", "expect")}
        local = {part for d in roots if d.op == "call" for arg in d.args[1:] for part in parts(arg)}
        local |= {arg for part in parts(*roots) if part.op == "binding" for arg in part.args[1:]}
        for part in parts(*roots):
            if part.op in ("unknown", "item") and part.data.key in shapes.values and part not in bound | local:
                self._adopt(builder.term(part), part.data.key in forced)
        premises = []
        for are_laws in (True, False):
            batch = [pair for pair in self.drafts if (pair[1].op in ("law", "random")) == are_laws]
            randomness.note(context, [draft for _, draft in batch])
            for statement, draft in batch:
                with _blaming(statement.source):
                    premises += self._premises(builder, statement, draft)
        if "I" in builder.undeclared and "I" not in context.values:  # it fitted only as a scalar
            self._adopt(builder.undeclared["I"], is_forced=True)
        _require_one_index(premises)
        for fact in (premise.fact for premise in premises):
            context.tie(fact)
            context.constrained.update(part.data for part in t.subterms(fact.left, fact.right) if part.op == "item")
            low, high = (fact.left, fact.right) if "<" in fact.relation else (fact.right, fact.left)
            if fact.relation in ("<", "<=", ">", ">=") and low.op == "number":
                context.unsigned.add(high)
        context.doubts = self.resolver.doubts
        stated = parts(*(draft for draft in roots if draft.op not in ("named", "call")))
        context.presumed_size = next(filter(None, map(builder.presumed.get, stated)), context.presumed_size)
        return premises

    def _adopt(self, term: Term, is_forced: bool) -> None:
        if term.op == "item":
            self.context.families[term.data, len(term.args)] = term.shape
        else:
            self.context.values[term.data] = known(term)
        self.context.guessed.update([] if is_forced else [term.data])
        self.context.inferred.update(
            [] if is_forced and term.shape == SCALAR and not _looks_like_a_matrix(term.data) else [term.data]
        )

    def _premises(self, builder: Builder, statement: Statement, draft: Draft) -> list[Premise]:
        context, name = self.context, statement.source.strip()
        if draft.op in ("named", "call"):
            term = builder.term(draft)
            fact, stated = definitions.premise(term, statement.left), self.stated.get(term.data, term.shape)
            if stated != term.shape and term.shape != t.MISFIT:
                fact = Fact("=", t.symbol(term.data, stated), term.args[0])
            definitions.settle(builder, draft)
            return [Premise(self._checked(builder, fact), term.data, "definition")]
        terms = [builder.term(arg) for arg in draft.args]
        if draft.op in ("law", "random"):
            is_gaussian = draft.op == "law" and terms[0].op == "symbol"
            law = context.laws[terms[0].data] = (terms[0], terms[1], terms[2]) if is_gaussian else None
            if self._laws.setdefault(terms[0], law) != law:
                raise Unread(f"{terms[0].data} is given two laws")
            if draft.op == "random":  # the values that it can take are not known, so no witness counts
                context.guessed.add(terms[0].data)
                return []
            self._checked(builder, Fact("=", terms[0], terms[1]))
            self._checked(builder, Fact("=", terms[2], t.mul(terms[0], t.transpose(terms[0]))))
            facts = [t.sign(">=", terms[2])]
        elif draft.op == "scalar":
            self._checked(builder, Fact("=", terms[0], terms[0]))
            facts = []
        else:
            facts = [builder.fact(draft) if draft.op == "relation" else Fact("integer", terms[0], terms[0])]
            if facts[0].relation == "=" and terms[0].op == "identity" and plain_name(statement.left) in IDENTITIES:
                raise unread(statement.sign, "I is the identity or a matrix of that name: write `.. = I`, or `I := ..`")
        return [Premise(self._checked(builder, kept_apart(context, fact)), name) for fact in facts]

    def _checked(self, builder: Builder, fact: Fact) -> Fact:
        if not fact.fits or builder.mismatch:
            from symbound.printing import misfit_message

            raise IllShaped(builder.mismatch or misfit_message(fact), fact)
        dependence = Dependence(self.context, fact[1:], self.context.guessed)
        return Fact(fact.relation, dependence.apply(fact.left), dependence.apply(fact.right))


def _full_rank(relation: Draft) -> Draft | None:
    """rank(X) = p, for X with p columns, says that XᵀX is positive definite."""
    rank, size = relation.args
    if relation.data != "=" or rank.op != "apply" or rank.data.name != r"\mathrm{rank}" or len(rank.args) != 1:
        return None
    if rank.args[0].op != "term" or size.op != "term" or rank.args[0].data.shape == t.MISFIT:
        return None
    for matrix in (rank.args[0].data, t.transpose(rank.args[0].data)):
        if t.dimension(matrix.shape[1]) is size.data:
            return Draft("relation", known(t.mul(t.transpose(matrix), matrix)), Draft("zero"), data=r"\succ")
    return None


def _require_one_index(premises: list[Premise]) -> None:
    """`x_i < x_j` speaks of two members, and would be absurd if it were read for every i and j."""
    first: dict[str, Term] = {}
    for fact, text, kind in premises:
        if kind == "definition" or text != without_quantifier(text) or r"\dots" in text or r"\ldots" in text:
            continue
        for part in t.subterms(fact.left, fact.right):
            is_member = part.op == "item" and len(part.args) == 1 and part.args[0] in fact.free
            if is_member and part.args[0].op == "index" and first.setdefault(part.data, part) is not part:
                raise Unread(
                    f"in the hypothesis `{text}`: {part.data} has two indices, which are two particular members or "
                    r"all pairs: number the members, or add `\forall i, j`"
                )
