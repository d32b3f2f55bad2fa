"""Entries, blocks, products of matrices, norms and extreme eigenvalues."""

from symbound.kernel.terms import Term, dimension, kind

from .record import Record


def _entry(term: Term) -> tuple[str, tuple[Term, ...]]:
    whole, *places = term.args
    is_letter = whole.op == "symbol" and not any(mark in whole.data for mark in "_^'")
    is_glued = all(place.op == "index" and len(place.data) == 1 for place in places)
    return ("□" if is_letter else "(□)") + "_{" + ("" if is_glued else ",").join("□" * len(places)) + "}", term.args


def _one_norm(term: Term) -> tuple[str, tuple[Term, ...]]:
    """That of a row would be read as the sum of its entries' sizes, where it is the largest."""
    [operand] = term.args
    is_turned = operand.op == "transpose" and operand.shape[0] == 1
    is_sum = (kind(term) == "one_norm") != is_turned
    return r"\lVert □ \rVert_{" + ("1" if is_sum else r"\infty") + "}", operand.args if is_turned else term.args


RECORDS = {
    "unit": Record(lambda term: (r"\mathbf{e}_{□}", term.args[1:])),
    "ones": Record(lambda term: (r"\mathbf{1}_{□}", (dimension(term.shape[0]),))),
    "entry": Record(_entry),
    "diag": Record(r"\operatorname{diag}(□)"),
    "diagonal": Record(r"\operatorname{diag}(□)"),
    "hadamard": Record(r"□ \odot □", is_infix=True),
    "kron": Record(r"□ \otimes □", is_infix=True),
    "vec": Record(r"\operatorname{vec}(□)"),
    "stack": Record("[□; □]"),
    "beside": Record("[□, □]"),
    "max_eigenvalue": Record(r"\lambda_{\max}(□)"),
    "min_eigenvalue": Record(r"\lambda_{\min}(□)"),
    "spectral_norm": Record(r"\lVert □ \rVert_{2}"),
    "one_norm": Record(_one_norm),
    "max_norm": Record(_one_norm),
}


def cells(term: Term) -> list[list[Term]]:
    """The rows of a matrix that is written out, each with its entries or blocks."""

    def listed(part: Term, join: str) -> list[Term]:
        found = []
        while kind(part) == join and len(part.args) == 2:
            found.append(part.args[0])
            part = part.args[1]
        return [*found, part]

    lines = listed(term, "stack")
    rows = [listed(line, "beside") for line in lines]
    is_grid = len({tuple(cell.shape[1] for cell in row) for row in rows}) == 1
    return rows if is_grid or len(set(map(len, rows))) == 1 else [[line] for line in lines]
