"""From a statement to a program: solve for the missing letters, rewrite, lower, and add the checks."""

from __future__ import annotations

from typing import NamedTuple

from symbound.errors import InputError
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.numerics.compiler import hypotheses, subscripts
from symbound.numerics.compiler.closed_forms import CALCULUS, ClosedForms, has_calculus
from symbound.numerics.compiler.graph import Block, Node, in_order, with_sweeps
from symbound.numerics.compiler.lowering import Lowering
from symbound.numerics.compiler.principal_powers import with_symmetric_roots
from symbound.numerics.compiler.regions import guarded
from symbound.numerics.compiler.rewriting import Rewriter
from symbound.numerics.compiler.statement import Statement, sizes_in
from symbound.numerics.compiler.unknowns import solve_for
from symbound.printing import name_text
from symbound.verdict import Verdict


class Program(NamedTuple):
    block: Block  # its parameters are the arguments that are used and are no dimensions, then the `sizes`
    in_floats: Block  # the same, with its rounding watched
    for_one_point: Block  # the same, where no scalar is an array
    sizes: list[str]
    axes: dict[str, list[subscripts.Axis]]
    rewrites: list[Verdict]
    unchecked: list[Fact]
    has_integral: bool
    has_loop: bool  # over the values of a sweep
    is_arithmetic: bool  # with no matrix and no sum


def letters_in(*roots: Term) -> list[Term]:
    """The free symbols and the members of families, in the order of their first use."""
    free = frozenset[Term]().union(*[root.free for root in roots])
    return [part for part in t.subterms(*roots) if part.op == "item" or (part.op == "symbol" and part in free)]


def _is_on_numbers(fact: Fact) -> bool:
    return fact.left.shape == SCALAR and all(letter.shape == SCALAR for letter in fact.free)


class Compiler:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.arguments = [argument.term for argument in statement.arguments if argument.term is not None]
        self.names = {term.data for term in self.arguments}
        roots = statement.outputs + [side for premise in statement.premises for side in premise.fact[1:]]
        self.axes = {term.data: subscripts.axes(term, roots) for term in self.arguments if term.op == "item"}
        sizes = sizes_in(*[t.zero(term.shape) if term.op == "item" else term for term in self.arguments])
        self.sizes = list(dict.fromkeys(sizes + [a.size for axes in self.axes.values() for a in axes if a.size]))
        self.facts = [premise.fact for premise in statement.premises]
        self.solved: dict[Term, Term] = {}
        self.defining: list[Fact] = []
        checked = [premise for premise in statement.premises if self._is_checkable(premise.fact)]
        self.symmetric = {letter: p.fact for p in reversed(checked) if (letter := hypotheses.symmetric_letter(p.fact))}
        trusted = [premise for premise in checked if hypotheses.is_checked_exactly(premise.fact)]
        self.rewriter = Rewriter(
            trusted, {term for term in self.arguments if term.op == "symbol" and term.shape == SCALAR}
        )
        self.lowering, self.closed_forms = Lowering(self.rewriter), ClosedForms(self.rewriter)

    def program(self) -> Program:
        lowering = self.lowering
        parameters = [self._parameter(term) for term in self.arguments if term.op != "dimension"]
        terms = [self.closed_forms.of(output) for output in self.statement.outputs]
        terms = [with_symmetric_roots(term, self.rewriter) for term in terms]
        for letter in letters_in(*terms):
            if not self._determine(letter, ()):
                raise InputError(
                    f"{name_text(letter.data)} is not in args, and no linear equation in `given` determines it"
                )
        for size in sizes_in(*terms):
            if size not in self.sizes:
                raise InputError(f"the size {name_text(size)} is not in args, and is not the size of an argument")
        for index in t.subterms(*terms):
            if index.op == "index" and any(index in term.free for term in terms):
                raise InputError(f"no sum runs over the subscript {name_text(index.data)}")
        facts = [fact for fact in self.facts if fact not in self.defining]
        checkable = [fact for fact in dict.fromkeys([*facts, *self.closed_forms.needs]) if self._is_checkable(fact)]
        # Numbers are checked first, since that costs nothing, and what was solved for last, since it rests on the rest.
        checkable.sort(key=lambda fact: (not fact.free.isdisjoint(self.solved), not _is_on_numbers(fact)))
        effects = [self._check(fact) for fact in checkable]
        at = sum(map(_is_on_numbers, checkable))
        effects[at:at] = [
            lowering.op("diagonalise", node.args[0], of=node.args[0].place, kind="other")
            for node in lowering.known.values()
            if node.op == "solve_in_eigenbasis" and node.args[0].op == "symmetrised"
        ]
        effects += [lowering.known[letter] for letter in self.arguments if letter in self.symmetric]
        outputs = [self._output(term) for term in terms]
        # A trace of C A⁻¹ is cheaper once a determinant has had C factored.
        effects += [node for node in in_order(outputs) if node.op.endswith("det") and node.args[0] in parameters]
        parameters += [lowering.size(size) for size in self.sizes]
        whole = Block(tuple(parameters), tuple(effect for effect in effects if effect), tuple(outputs))
        unchecked = [fact for fact in facts if fact not in checkable]
        block = with_sweeps(lowering.graph, whole)
        has_integral = any(part.op in ("integral", "volume") for part in t.subterms(*self.statement.outputs))
        blocks = block, guarded(lowering.graph, block), whole
        nodes = in_order(block.effects + block.outputs)
        has_loop = any(node.op == "sweep" for node in nodes)
        is_arithmetic = not any(node.block or node.kind == "matrix" for node in nodes)
        traits = has_integral, has_loop, is_arithmetic
        return Program(*blocks, self.sizes, self.axes, self.rewriter.proofs, unchecked, *traits)

    def _parameter(self, term: Term) -> Node:
        lowering = self.lowering
        if term.op == "item":
            return lowering.families.setdefault(term.data, lowering.graph.parameter(t.symbol(term.data), "other"))
        node = lowering.known[term] = lowering.graph.parameter(term, "scalar" if term.shape == SCALAR else "matrix")
        if term in self.symmetric:
            lowering.known[term] = lowering.op("symmetrised", node, of=self.symmetric[term], kind="matrix")
        return node

    def _is_known(self, letter: Term) -> bool:
        return letter.data in self.names or letter in self.solved

    def _is_checkable(self, fact: Fact) -> bool:
        parts = list(t.subterms(fact.left, fact.right))
        return (
            all(map(self._is_known, letters_in(fact.left, fact.right)))
            and set(sizes_in(fact.left, fact.right)) <= set(self.sizes)
            and not any(t.kind(part) in CALCULUS or part.op == "apply" for part in parts)
            and all(self._places_of(index, fact) for index in fact.free if index.op == "index")
        )

    def _places_of(self, index: Term, fact: Fact) -> list[tuple[str, int]]:
        """The families and the axes whose subscripts are the values of a free index."""
        uses = [
            (item, n)
            for item in t.subterms(fact.left, fact.right)
            if item.op == "item"
            for n, arg in enumerate(item.args)
            if index in arg.free
        ]
        return [(item.data, n) for item, n in uses] if all(item.args[n] is index for item, n in uses) else []

    def _determine(self, letter: Term, pending: tuple[Term, ...]) -> bool:
        if self._is_known(letter) or letter.op == "item" or letter in pending:
            return self._is_known(letter)
        for fact in self.facts + [fact for fact in self.statement.equations if not has_calculus(*fact[1:])]:
            if fact.relation != "=" or letter not in fact.free or fact in self.defining:
                continue
            others = [other for other in letters_in(fact.left, fact.right) if other is not letter]
            if not all(self._determine(other, (*pending, letter)) for other in others):
                continue
            if not set(sizes_in(fact.left, fact.right)) <= set(self.sizes):
                continue
            sides = [self._closed(side) for side in (fact.left, fact.right)]
            taken = {part.data for part in letters_in(*self.statement.outputs, *self.lowering.known)}
            if found := solve_for(letter, Fact("=", *sides), self.rewriter, self.symmetric, taken):
                self.solved[letter], equation = found
                self.defining.append(fact)
                if equation:
                    self.lowering.known[equation.letter] = self.lowering.solution(equation._replace(source=fact))
                return True
        return False

    def _closed(self, term: Term) -> Term:
        return t.substitute(self.closed_forms.of(term), self.solved)

    def _check(self, fact: Fact) -> Node | None:
        lowering = self.lowering
        letter = hypotheses.symmetric_letter(fact)
        if letter in self.solved and fact.relation == "=":
            cores = [part for part in letters_in(self.solved[letter]) if part.shape != SCALAR]
            whole = cores[0] if len(cores) == 1 and cores[0].data not in self.names else self.solved[letter]
            return lowering.op("symmetrised", lowering.value(whole), of=fact, kind="matrix")
        node = hypotheses.check(lowering, Fact(fact.relation, self._closed(fact.left), self._closed(fact.right)), fact)
        for index in t.subterms(fact.left, fact.right):
            if node and index.op == "index" and index in fact.free and (places := self._places_of(index, fact)):
                first = max(self.axes[name][axis].lowest for name, axis in places)
                lasts = [lowering.op("last", lowering.families[name], kind="integer", axis=n) for name, n in places]
                low, high = lowering.integer(t.number(first)), lowering.op("min", *lasts, kind="integer")
                node = lowering.repeated(node, index, low, high if len(lasts) > 1 else lasts[0], fact)
        return node

    def _output(self, term: Term) -> Node:
        node = self.lowering.value(self.rewriter.improved(self._closed(term)))
        return self.lowering.op("output", node, of=term, kind="other") if node.kind == "matrix" else node
