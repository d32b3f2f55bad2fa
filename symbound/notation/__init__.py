"""SymPy expressions that stay as they are written.

SymPy turns `A * A.I` into the identity and `x / x` into 1 before anyone can ask whether they are defined. The
expressions here only record their operands, in order, even where the shapes do not fit. They mix with ordinary SymPy
objects, but whatever is combined before it meets one of these has already been through SymPy's own arithmetic.
"""

from symbound.notation.expressions import Expression as Expression
from symbound.notation.expressions import Named as Named
from symbound.notation.functions import (
    Eq,
    Ne,
    converges,
    derivative,
    det,
    dimension,
    exp,
    expectation,
    half,
    identity,
    integral,
    log,
    matrix,
    norm,
    oo,
    pi,
    scalar,
    sqrt,
    tr,
    vector,
    written,
)
from symbound.notation.functions import named as named
from symbound.notation.functions import relation as relation
from symbound.notation.linear_algebra import (
    block,
    diag,
    entry,
    hadamard,
    kron,
    max_eigenvalue,
    min_eigenvalue,
    ones,
    unit,
    vec,
)
from symbound.notation.plain import ordinary
from symbound.notation.probability import (
    constant,
    covariance,
    distributed,
    iid,
    independent,
    mean,
    probability,
    random,
    variance,
)
from symbound.notation.unknowns import (
    convex,
    differentiable,
    for_all,
    function,
    gradient,
    index,
    lipschitz,
    sequence,
    smooth,
    strongly_convex,
)

__all__ = [
    "dimension", "scalar", "vector", "matrix", "identity", "function", "written", "ordinary",
    "tr", "det", "log", "exp", "sqrt", "norm", "derivative", "integral", "expectation",
    "Eq", "Ne", "converges", "half", "pi", "oo",
    "entry", "ones", "unit", "diag", "block", "kron", "hadamard", "vec", "max_eigenvalue", "min_eigenvalue",
    "mean", "variance", "covariance", "probability", "random", "constant", "independent", "iid", "distributed",
    "gradient", "differentiable", "convex", "strongly_convex", "smooth", "lipschitz", "for_all", "sequence", "index",
]  # fmt: skip
