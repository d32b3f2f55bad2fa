"""Hypotheses are read together, so that their order does not matter: declarations, then definitions, then the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from graphlib import CycleError, TopologicalSorter

from symbound.elaborate import definitions
from symbound.elaborate.builder import Builder
from symbound.elaborate.context import Context, Sequences
from symbound.elaborate.draft import Draft, Value, known, parts
from symbound.elaborate.hypotheses import chance, functions, laws, masses, randomness, sequences
from symbound.elaborate.hypotheses.quantifiers import CONDITION, is_quantified
from symbound.elaborate.hypotheses.relations import not_a_set, relations
from symbound.elaborate.hypotheses.statements import Point, Space, Statement, size_names, statements
from symbound.elaborate.notation import differentials, letters
from symbound.elaborate.notation.binders import BINDING, kept_apart
from symbound.elaborate.notation.defined_functions import CALL
from symbound.elaborate.notation.gaussians import LAW, gaussian
from symbound.elaborate.notation.integrals import INTEGRAL, VOLUME
from symbound.elaborate.notation.logarithms import take_convention
from symbound.elaborate.notation.means import MEAN_UNDER_LAW
from symbound.elaborate.notation.table import resolver_for
from symbound.elaborate.reading import BadHypothesis, IllShaped, declaration
from symbound.elaborate.shapes.inference import COUNT_LETTERS, Shapes, infer
from symbound.elaborate.unknown_functions import UnknownFunctions
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.domain import conditions
from symbound.kernel.sizes import names
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.entries import ones
from symbound.kernel.theories.probability import holds
from symbound.printing import misfit_message, term_text
from symbound.syntax.alphabet import core, is_bold, is_capital
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import descendants, unread
from symbound.syntax.trees import Node, lexemes_of
from symbound.syntax.usage import (
    IDENTITIES,
    SIZE_LETTERS,
    Head,
    Usage,
    head_of,
    name_of,
    plain_name,
    usage_in,
    value_name,
)
from symbound.syntax.vocabulary import FACTS
from symbound.verdict import Premise

MAX_FORMULAS_AHEAD = 24  # that are consulted on the shapes that the hypotheses leave open


@contextmanager
def _blaming(hypothesis: Formula) -> Iterator[None]:
    try:
        yield
    except Unread as error:
        text = hypothesis.written
        message = f"in the hypothesis `{text if len(text) <= 80 else text[:77] + '...'}`: {error}"
        blamed = IllShaped(message, error.fact) if isinstance(error, IllShaped) else BadHypothesis(message)
        blamed.hypothesis = hypothesis
        raise blamed from None


def dimension_names(hypotheses: Sequence[Formula], ahead: Sequence[Formula] = ()) -> set[str]:
    """The letters that these hypotheses and formulas use as sizes or as limits of sums."""
    limits = (formula.usage.sizes - formula.usage.indices for formula in (*hypotheses, *ahead))
    return set[str]().union(*map(size_names, hypotheses), *limits)


def sequences_among(hypotheses: Sequence[Formula], ahead: Sequence[Formula]) -> Sequences:
    """For hypotheses that will be given one by one. One that cannot be read is reported then."""
    found: list[Statement] = []
    for hypothesis in hypotheses:
        with suppress(Unread):
            found += statements(hypothesis)
    return sequences.sequences(found, [formula for formula in ahead if not formula.fault], Context())


def _is_quantified(statement: Statement) -> bool:
    return bool(statement.indices) or is_quantified(statement.source)


def _usage(found: Sequence[Statement]) -> Usage:
    """That of a hypothesis, without its words and its quantifier."""
    first = found[0]
    if first.property or first.classes:
        constants = [one.constant.tree for one in first.classes if one.constant]
        usage = usage_in(*(statement.left for statement in found), *constants)
        usage.bare -= {value_name(statement.left) for statement in found if first.classes}
        return usage
    if first.points or first.indices:
        return usage_in(*(side for statement in found for side in (statement.left, statement.right)))
    return first.source.usage


def _looks_like_a_matrix(name: str) -> bool:
    return is_capital(name) and name[0] != "|" and core(name) not in COUNT_LETTERS


class Hypotheses:
    """Adds to a context, which is left half changed if a hypothesis cannot be read."""

    def __init__(self, context: Context, hypotheses: Sequence[Formula], ahead: Sequence[Formula]) -> None:
        self.context, self.ahead = context, [formula for formula in ahead if not formula.fault]
        self.usage, self.statements = Usage(), list[Statement]()
        hypotheses = [hypothesis for hypothesis in hypotheses if not take_convention(context, hypothesis)]
        for hypothesis in hypotheses:
            with _blaming(hypothesis):
                found = statements(hypothesis)
            usage = _usage(found)
            self.usage.add(usage)
            self.usage.subscripted |= usage_in(*(statement.left for statement in found)).subscripted
            self.statements += [s._replace(left=s.right, right=s.left) if s.sign.text == "=:" else s for s in found]
            context.indices |= {name for name, _ in found[0].indices}
            if not any(statement.last for statement in found) and not _is_quantified(found[0]):
                # A hypothesis on i itself, such as i ≠ j, makes it one number: the others are not for each i.
                context.indices -= usage.bare - usage.indices - {letter for _, letter in usage.subscripted}
            else:
                context.indices |= {letter for _, letter in usage.subscripted if letter in usage.bare} - {found[0].last}
        context.indices -= {letter for statement in self.statements for letter in sequences.drawn_indices(statement)}
        # A hypothesis on x_s is for each s if another sums over s, and a claim on x_s must name the same member.
        context.indices |= self.usage.indices & {letter for _, letter in self.usage.subscripted}
        self.sequences = context.sequences = sequences.sequences(self.statements, self.ahead, context)
        self.statements = [s for s in self.statements if not sequences.is_range(s, self.sequences.indices)]
        context.indices |= self.sequences.indices
        self.sizes = {name for hypothesis in hypotheses for name in size_names(hypothesis)} - self.sequences.indices
        context.counts |= self.sizes
        self.resolver = resolver_for(context, self.usage, in_hypotheses=True)
        self.drafts: list[tuple[Statement, Draft]] = []
        self._laws: dict[Term, tuple[Term, ...] | None] = {}
        self.stated: dict[str, t.Shape] = {}  # by these hypotheses

    def read(self) -> list[Premise]:
        self._look_ahead()
        self._claim_constants()
        masses.note(self.context, self.statements)
        others = []
        for statement in self.statements:
            with _blaming(statement.source):
                self._require_no_bound_on_an_index(statement)
                others += [] if self._declare(statement) else [statement]
        for statement in others:
            self.context.link_families(usage_in(statement.left, statement.right))
        if len(self.ahead) == 1:
            self._free_entries(others, self.ahead[0].usage)
        for statement, subject in functions.scalar_functions(others, self.ahead):
            if not any(self._defines(other, value_name(subject)) for other in others):
                with _blaming(statement.source):
                    functions.presume(self.resolver, statement, subject)
        for statement in self._define(others):
            with _blaming(statement.source), self.resolver.binding(functions.variables(self.context, statement)):
                read = functions.memberships if statement.classes or statement.domain else relations
                self.drafts += [(statement, draft) for draft in read(self.resolver, statement)]
                differentials.require_none(self.resolver)
        return list(masses.for_every_point(self.context, self._build(), self.ahead)) if self.drafts else []

    def _look_ahead(self) -> None:
        defined = {value_name(statement.left) for statement in self.statements if statement.sign.text in (":=", "=:")}
        # A vector is no size, and nor is an integer that may be 0.
        others = {
            value_name(s.left)
            for s in self.statements
            if s.space and (s.space.shape != SCALAR or s.space.kind == "integer")
        }
        self.sizes |= self.usage.sizes - self.usage.indices - others - defined
        summed = {name for formula in self.ahead for name in formula.usage.indices}
        self.sizes |= self.sequences.counters - self.usage.indices - summed - self.context.indices - others - defined
        for usage in (formula.usage for formula in self.ahead):
            self.context.indices |= usage.indices - self.usage.bare
            sizes = {name for name in usage.sizes - usage.indices - defined - others if name in self.usage.mentioned}
            self.sizes |= {name for name in sizes if len(self.ahead) == 1 or core(name) in SIZE_LETTERS}
        if len(self.ahead) == 1:
            self.usage.subscripted |= sequences.summed_iterates(self.ahead[0].usage, self.usage)
            self.usage.bare |= self.ahead[0].usage.bare
        for name in sorted(self.sizes):
            term = self.context.term(name)
            if name in self.context.values and term is not t.dimension(name):
                raise Unread(f"two symbols have the name {name}: one is a size, and one is not")
            self.context.values[name] = known(t.dimension(name))

    def _claim_constants(self) -> None:
        """A hypothesis on e, π or I alone, such as I > 0, would be idle for the constant: it declares a symbol."""
        for left, sign, right, *_ in self.statements:
            is_bound = sign.text in FACTS and "NUMBER" in (left.kind, right.kind)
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
        if drawn := sorted(sequences.drawn_indices(statement) & self.context.indices):
            raise unread(statement.sign, f"it would hold for each {drawn[0]}: name the index of this step {drawn[0]}_t")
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
        left, sign, right, _, last, space, *_ = statement
        context, name = self.context, value_name(left)
        if sign.text == r"\to" and name:
            if not space or space.sign:
                raise not_a_set(statement)
            context.signatures[name] = space.shape
            functions.declare(self.resolver, statement)
            return not statement.domain
        if sign.text in ("=", ":=") and name and (space or gaussian(context, right)):
            if space and (space.shape[1] != 1 or space.sign):
                raise not_a_set(statement)
            context.sets.update({name: space.shape[0]} if space else {})
            context.distributions.update({} if space else {name: right})
            return True
        if last:
            extents = {(base, last) for base, letter in usage_in(left, right).subscripted if letter in context.indices}
            context.extents |= extents
            context.ranges |= extents if not (space and not space.sign and space.kind == "real") else set()
        if sign.text != r"\in" or space is None:
            return False
        if name is None or (space.sign == "=" and not is_capital(name)):
            raise not_a_set(statement)
        self._declare_name(left, str(name), space)
        return not space.sign and space.kind != "integer"

    def _declare_name(self, node: Node, name: str, space: Space) -> None:
        context, shape = self.context, space.shape
        context.matrix_sizes.update(dict.fromkeys(names(*shape)))
        if name in IDENTITIES and name not in context.values and shape[0] == shape[1] != 1 and not space.sign:
            context.identity_size = shape[0]
            return
        if node.text == r"\mathbf{0}":
            return
        if node.text == r"\mathbf{1}":  # it is not any vector of that shape
            context.values[name] = known(ones(shape[0]) if shape[1] == 1 != shape[0] else t.apply(name, (), shape))
            return
        subscript = node.script("SUB") if node.kind == "NAME" else None
        places = letters.subscripts(self.resolver, subscript) if subscript else None
        is_of_family = any(
            base == name_of(node).base and self.resolver.is_index(i) for base, i in self.usage.subscripted
        )
        if places and (is_of_family or all(place.op == "term" and place.data.op == "index" for place in places)):
            before = context.families.setdefault((name_of(node).base, len(places)), shape)
        elif (term := context.term(name)) and name not in context.guessed:
            before = term.shape
        else:
            context.values[name], before = known(t.symbol(name, shape)), shape
            context.guessed.discard(name)
            context.inferred.discard(name)
            context.unsized.discard(name)
            self.stated[name] = shape
            context.reals.add(name)
        if before != shape:
            raise Unread(
                f"two symbols have the name {name}: `{declaration(name, before)}` and `{declaration(name, shape)}`"
            )

    def _define(self, undecided: list[Statement]) -> list[Statement]:
        """Enter the definitions, each after those that it uses, and give back the other statements."""
        chosen, others = dict[str, Statement](), []
        for statement in undecided:
            head = head_of(statement.left)
            is_definition = head and head.name not in chosen and self._is_definition(statement, head)
            if head and is_definition and functions.is_derivative(self.context, head.name):
                others.append(statement._replace(points=statement.points or tuple(map(Point, head.parameters))))
            elif head and is_definition:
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

    def _defines(self, statement: Statement, name: str | None) -> bool:
        head = head_of(statement.left)
        return bool(head and head.name == name and self._is_definition(statement, head))

    def _is_definition(self, statement: Statement, head: Head) -> bool:
        """Any other statement with `:=` is an equation, such as one on a symbol that is already in use."""
        context, sign = self.context, statement.sign.text
        if any(name not in head.parameters or span for name, _, span in statement.points):
            return False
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

    def _shapes(self, roots: list[Draft]) -> tuple[Shapes, set[str]]:
        """The formulas ahead may settle what the hypotheses leave open, but never count as declaring it."""
        shapes = infer(*roots)
        forced, consulted = shapes.forced, 0
        unsettled = {value.name for key, value in shapes.values.items() if key not in shapes.exact}
        self.context.unsized |= unsettled
        for formula in self.ahead if unsettled and shapes.fits else ():
            usage = formula.usage
            names = [*usage.mentioned, *dict(usage.subscripted)]
            if consulted < MAX_FORMULAS_AHEAD and not unsettled.isdisjoint(names):
                consulted += 1
                with suppress(Unread):
                    more = roots + definitions.links(resolver_for(self.context, usage), formula.tree)
                    has_domain = any(part.op is VOLUME and part.data for part in parts(*more[len(roots) :]))
                    if not has_domain and (trial := infer(*more)).fits:
                        roots, shapes = more, trial
        return shapes, forced

    def _build(self) -> list[Premise]:
        context = self.context
        roots = [draft for _, draft in self.drafts]
        shapes, forced = self._shapes(roots)
        builder = Builder(context, shapes)
        forced |= {part.data.key for d in roots if d.op is LAW for part in parts(d) if part.op in ("unknown", "item")}
        bound = {part.args[1] for part in parts(*roots) if part.op in (INTEGRAL, VOLUME, MEAN_UNDER_LAW)}
        local = {part for d in roots if d.op is CALL for arg in d.args[1:] for part in parts(arg)}
        local |= {arg for part in parts(*roots) if part.op is BINDING for arg in part.args[1:]}
        local |= set(filter(functions.is_local, parts(*roots)))
        for part in parts(*roots):
            if part.op in ("unknown", "item") and part.data.key in shapes.values and part not in bound | local:
                self._adopt(builder.term(part), part.data.key in forced)
        functions.settle_domains(builder)
        self.context.draws = self.resolver.draws
        premises = self._in_order(builder)
        if "I" in builder.undeclared and "I" not in context.values:  # it fitted only as a scalar
            self._adopt(builder.undeclared["I"], is_forced=True)
        for fact in (premise.fact for premise in premises):
            context.constrained.update(part.data for part in t.subterms(fact.left, fact.right) if part.op == "item")
            low, high = (fact.left, fact.right) if "<" in fact.relation else (fact.right, fact.left)
            if fact.relation in ("<", "<=", ">", ">=") and low.op == "number":
                context.unsigned.add(high)
        context.constrained -= self.sequences.bases if self.sequences.from_zero else set()
        context.doubts = self.resolver.doubts
        stated = parts(*(draft for draft in roots if draft.op not in ("named", CALL)))
        context.presumed_size = next(filter(None, map(builder.presumed.get, stated)), context.presumed_size)
        return premises

    def _in_order(self, builder: Builder) -> list[Premise]:
        """Laws come first, and calls of defined functions last, since what moves with an argument must be known."""
        context, built = self.context, dict[int, list[Premise]]()
        numbered = sorted(enumerate(self.drafts), key=lambda pair: pair[1][1].op not in (LAW, "random"))
        for are_laws in (True, False):
            batch = [(k, *pair) for k, pair in numbered if (pair[1].op in (LAW, "random")) == are_laws]
            randomness.note(context, [draft for _, _, draft in batch])
            for has_call in (False, True):
                round_ = [one for one in batch if any(part.op is CALL for part in parts(one[2])) == has_call]
                for k, statement, draft in round_:
                    with _blaming(statement.source):
                        built[k] = self._premises(builder, statement, draft)
                for premise in (premise for k, _, _ in round_ for premise in built[k]):
                    context.dependence = context.dependence.assuming(premise.fact)
        first: dict[str, Term] = {}
        for k, (statement, _) in numbered:
            with _blaming(statement.source):
                _require_one_index(statement, built[k], first)
                _require_all_entries(statement, built[k])
            earlier = [(p, sequences.from_zero(p.fact, statement, self.sequences)) for p in built[k]]
            built[k] += [
                premise._replace(fact=fact) for premise, fact in earlier if fact and premise.kind != "definition"
            ]
        return [premise for k, _ in numbered for premise in built[k]]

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
        context, name = self.context, statement.source.written
        if draft.op in ("named", CALL):
            term = builder.term(draft)
            fact, stated = definitions.premise(term, statement.left), self.stated.get(term.data, term.shape)
            if stated != term.shape and term.shape != t.MISFIT:
                fact = Fact("=", t.symbol(term.data, stated), term.args[0])
            definitions.settle(builder, draft)
            return [Premise(self._checked(builder, fact), term.data, "definition")]
        if draft.op is functions.MEMBERSHIP:
            return [Premise(self._checked(builder, fact), name) for fact in functions.facts_of(builder, draft)]
        terms = [builder.term(arg) for arg in draft.args]
        if draft.op is chance.STATEMENT:
            return [Premise(self._checked(builder, holds(builder.term(draft))), name)]
        if draft.op in (LAW, "random", laws.NAMED):
            shown = {part.text for part in descendants(lexemes_of(statement.right)) if part.kind == "NAME"}
            shown |= {*usage_in(statement.right).mentioned, *(v.data for term in terms[1:] for v in term.free)}
            context.parameters |= {(terms[0].data, letter) for letter in shown}
        if draft.op is laws.NAMED:
            return [Premise(self._checked(builder, fact), name) for fact in laws.facts(context, draft.data, *terms)]
        if draft.op in (LAW, "random"):
            context.drawn.add(terms[0].data)
            is_gaussian = draft.op is LAW and terms[0].op == "symbol"
            law = (terms[0], terms[1], terms[2]) if is_gaussian else None
            context.dependence = context.dependence.with_laws({terms[0].data: law})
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
        facts = [self._checked(builder, kept_apart(context, fact)) for fact in facts]
        if statement.sign.text == "<":  # of a mean or a series, `< ∞` says that it exists
            facts = [holds(f.left) if f.relation == "=" and holds(f.left) in conditions(f.left) else f for f in facts]
        if statement.points:
            facts = [general for fact in facts for general in functions.generalised(fact, statement, context)]
        return [Premise(fact, name) for fact in facts]

    def _checked(self, builder: Builder, fact: Fact) -> Fact:
        if not fact.fits or builder.mismatch:
            raise IllShaped(builder.mismatch or misfit_message(fact), fact)
        dependence = UnknownFunctions(self.context, fact[1:], self.context.guessed)
        return Fact(fact.relation, dependence.apply(fact.left), dependence.apply(fact.right))


def _require_one_index(statement: Statement, premises: list[Premise], first: dict[str, Term]) -> None:
    """`x_i < x_j` speaks of two members, and would be absurd if it were read for every i and j."""
    if statement.last or _is_quantified(statement):
        return
    for fact in (premise.fact for premise in premises if premise.kind != "definition"):
        for part in t.subterms(fact.left, fact.right):
            if t.kind(part) in ("maximum", "minimum") and _is_attained_at_a_free_index(part, fact):
                raise Unread("this holds at one index, and a free index stands for each: number the member")
            is_entry = t.kind(part) == "entry"
            family, places = (term_text(part.args[0]), part.args[1:]) if is_entry else (part.data, part.args)
            is_member = (is_entry or part.op == "item") and len(places) == 1 and places[0] in fact.free
            if is_member and places[0].op == "index" and first.setdefault(family, part) is not part:
                raise Unread(
                    f"{family} has two indices, which are two particular members or all pairs: "
                    r"number the members, or add `\forall i, j`"
                )


def _is_attained_at_a_free_index(extremum: Term, fact: Fact) -> bool:
    """As in `x_j = max_i x_i`."""
    members = {t.substitute(extremum.args[0], {extremum.args[1]: v}) for v in fact.free if v.op == "index"}
    return fact.relation == "=" and extremum in fact[1:] and not members.isdisjoint(fact[1:])


def _require_all_entries(statement: Statement, premises: list[Premise]) -> None:
    """A hypothesis on entries is used for all of them, so its range must be their size."""
    for fact in (premise.fact for premise in premises if statement.last):
        for part in (part for part in t.subterms(*fact[1:]) if t.kind(part) == "entry"):
            for size, place in zip(part.args[0].shape, part.args[1:], strict=False):
                if str(size) != statement.last and any(v.op == "index" for v in place.free & fact.free):
                    raise Unread(f"it is for 1, ..., {statement.last}, and a hypothesis on entries is read for all")
