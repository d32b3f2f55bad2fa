"""⊗ and ⊙, diag and vec, the 1-, ∞- and spectral norms, and extreme eigenvalues and singular values."""

from __future__ import annotations

from functools import partial

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Meaning, Value, parts
from symbound.elaborate.factors import Run
from symbound.elaborate.notation.arrays import of_cells
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier, Unknown, compound, current, find, is_column
from symbound.kernel import sizes
from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, SCALAR, Shape, Term
from symbound.syntax.lexemes import Lexeme
from symbound.syntax.operators import HOLE, Template
from symbound.syntax.trees import Node
from symbound.syntax.usage import name_of

_NORMS = {"1": "one_norm", r"\ell_{1}": "one_norm", r"\infty": "max_norm", r"\ell_{\infty}": "max_norm"}
SPECTRAL = (r"\mathrm{op}", "op", r"\mathrm{sp}", r"\mathrm{spec}", r"2\to2")
_EXTREMES = {
    rf"\{sign}_{{{spelling}}}": (sign, end)
    for sign in ("lambda", "sigma")
    for end in ("max", "min")
    for spelling in (end, f"\\{end}", rf"\mathrm{{{end}}}")
}


def joined(r: Resolver, sign: Lexeme, left: Draft, right: Draft) -> Draft | None:
    """∘ also composes functions, so it is entrywise only between vectors or matrices that are declared."""
    is_declared = all(part.op not in ("unknown", "apply") for part in parts(left, right))
    if sign.text == r"\bullet":
        return Draft("inner", left, right, data="F", place=sign)
    if sign.text == r"\otimes":
        return Draft(_KRONECKER, left, right, place=sign)
    return (
        Draft(_HADAMARD, left, right, place=sign)
        if sign.text == r"\odot" or (sign.text == r"\circ" and is_declared)
        else None
    )


def _opaque_join(draft: Draft, left: Term, right: Term) -> Term:
    sign = draft.place.text if draft.place else ""
    return t.apply(Template(rf"\left({HOLE} {sign} {HOLE}\right)"), (left, right))


def _hadamard_form(shapes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    shapes.presume_arrays(*draft.args)
    shapes.same(*forms)
    return forms[0]


def _hadamard(_: Builder, draft: Draft, left: Term, right: Term) -> Term:
    return (
        _opaque_join(draft, left, right) if left.shape == right.shape == SCALAR else t.operator("hadamard", left, right)
    )


def _kronecker_form(shapes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    shapes.presume_arrays(*draft.args)
    if all(map(is_column, forms)):  # x ⊗ y is also written for xyᵀ
        return Unknown(is_general=True), Unknown()
    rows, columns = (compound(sizes.times, *slots) for slots in zip(*forms, strict=True))
    return rows, columns


def _kronecker(builder: Builder, draft: Draft, left: Term, right: Term) -> Term:
    if left.shape == right.shape == SCALAR:
        return _opaque_join(draft, left, right)
    if left.shape[1] == right.shape[1] == 1 and find(builder.shapes.forms[draft][1]) != 1:
        return t.mul(left, t.transpose(right))
    return t.operator("kron", left, right)


_HADAMARD = Construct(_hadamard, _hadamard_form, is_linear=True)
_KRONECKER = Construct(_kronecker, _kronecker_form)


def other_norm(r: Resolver, opaque: Draft, kind: str) -> Draft:
    """A norm with this subscript. Of a scalar, such as a function or a random variable, nothing is known."""
    letters = (part.data.name for part in parts(opaque) if part.op == "unknown")
    if kind not in _NORMS or any(name in ("f", "h") or r.context.knows(name) for name in letters):
        return opaque
    value = opaque.data._replace(meaning=Meaning(partial(_norm, _NORMS[kind]), 1, of_array=True))
    return Draft("apply", *opaque.args, opaque.args[0], data=value)


def _norm(name: str, _: Shape, operand: Term) -> Term | None:
    if operand.shape in (SCALAR, MISFIT):
        return None
    return t.operator(name, t.transpose(operand) if operand.shape[0] == 1 else operand)


def matrix_function(r: Resolver, node: Node, run: Run) -> Draft | None:
    group = run.peek()
    if node.kind != "NAME" or group is None or not group.is_group("(", "[", r"\{") or group.script("SUB"):
        return None
    name, inside = name_of(node), group.children[0]
    if r.context.knows(name.text) or name.text in r.bound or any(part.text == r"\dots" for part in inside.members):
        return None
    is_lone = inside.kind not in ("list", "chain")
    if name.text in (r"\mathrm{diag}", r"\mathrm{Diag}") and not name.rest and is_lone:
        draft = Draft(_DIAG, r.expression(inside), place=node.lexeme)
    elif name.text in (r"\mathrm{diag}", r"\mathrm{Diag}") and not name.rest and _is_plain_list(inside):
        listed = [r.side(member) for member in inside.members]
        draft = of_cells([[a if a is b else Draft("zero") for b in listed] for a in listed], node.lexeme, square=True)
    elif name.text == r"\mathrm{vec}" and not name.rest and is_lone:
        draft = Draft(_VEC, r.expression(inside), place=node.lexeme)
    elif name.text in _EXTREMES and is_lone and group.text == "(":
        sign, end = _EXTREMES[name.text]
        meaning = Meaning(partial(_extreme, sign, end), 1, of_array=True, of_square=sign == "lambda")
        operand = r.expression(inside)
        draft = Draft("apply", operand, operand, data=Value(name.text, name.text, SCALAR, meaning=meaning))
        if any(script.kind != "SUP" for script in name.rest):
            return None
        draft = r.raised(draft, name.rest)
    else:
        return None
    return r.raised(draft, run.take().scripts)


def _is_plain_list(inside: Node) -> bool:
    return inside.kind == "list" and len(inside.members) <= 12 and all(mark.text == "," for mark in inside.marks)


def _extreme(sign: str, end: str, _: Shape, A: Term) -> Term | None:
    if sign == "lambda":
        return t.operator(f"{end}_eigenvalue", A) if A.shape != SCALAR else None
    if end == "max":
        return t.operator("spectral_norm", A)
    # Authors differ on whether the zeros of a matrix that is not square count.
    least = t.sqrt(t.operator("min_eigenvalue", t.mul(t.transpose(A), A)))
    return t.named(r"\sigma_{\min}", least, A) if A.shape[0] == A.shape[1] else None


def _is_square(draft: Draft, form: Form) -> bool:
    """Whether the operand of diag is a matrix, as far as can be told before its shape is known."""
    rows, columns = current(form)
    if not isinstance(columns, Unknown):
        return columns != 1 and rows != 1
    return columns.is_general or (draft.op in ("mul", "add", "inv") and _is_square_at_the_end(draft))


def _is_square_at_the_end(draft: Draft) -> bool:
    """A product or a sum is a matrix if its last part is one, or is transposed."""
    if draft.op in ("mul", "add", "neg", "inv", "pow"):
        return _is_square_at_the_end(draft.args[-1 if draft.op == "mul" else 0])
    if draft.op == "term":
        return bool(draft.data.shape[1] != 1)
    return draft.op in ("transpose", "T", "identity") or (draft.op == "unknown" and draft.data.is_general)


def _diag_form(shapes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    rows, columns = forms[0]
    if _is_square(draft.args[0], forms[0]):
        shapes.same_size(rows, columns)
        return rows, Unknown()  # its diagonal, as a column or as a matrix
    shapes.presume_arrays(*draft.args)
    side = columns if find(rows) == 1 else rows
    return side, side


def _diag(builder: Builder, draft: Draft, operand: Term) -> Term:
    rows, columns = operand.shape
    if 1 in operand.shape or operand.shape == MISFIT:
        return t.operator("diag", operand if columns == 1 else t.transpose(operand))
    column = t.operator("diagonal", operand)
    return column if find(builder.shapes.forms[draft][1]) == 1 else t.operator("diag", column)


def _vec_form(shapes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    shapes.presume_arrays(*draft.args)
    return compound(sizes.times, *forms[0]), 1


_DIAG = Construct(_diag, _diag_form)
_VEC = Construct(lambda builder, draft, operand: t.operator("vec", operand), _vec_form)
