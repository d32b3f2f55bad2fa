"""sin, cos, arctan and arcsin. The other trigonometric functions are formulas in these."""

from ..rules import Rule, eq, ge, gt
from ..terms import HALF, ONE, PI, TWO, ZERO, Signature, Term, add, div, mul, neg, number, operator, power, sqrt, sub
from ..theory import Theory, scalars

TRIGONOMETRY = "properties of the trigonometric functions"
RIGHT_ANGLE = div(PI, TWO)


def sin(a: Term) -> Term:
    return operator("sin", a)


def cos(a: Term) -> Term:
    return operator("cos", a)


def arctan(a: Term) -> Term:
    return operator("arctan", a)


def arcsin(a: Term) -> Term:
    return operator("arcsin", a)


def _below_one(a: Term) -> Term:
    return sub(ONE, mul(a, a))


def _above_one(a: Term) -> Term:
    return add(ONE, mul(a, a))


_ONE_ANGLE = {
    "sin_neg": lambda a: [eq(sin(neg(a)), neg(sin(a)))],
    "cos_neg": lambda a: [eq(cos(neg(a)), cos(a))],
    "sin_sq_add_cos_sq": lambda a: [eq(add(mul(sin(a), sin(a)), mul(cos(a), cos(a))), ONE)],
    "cos_mul_pi": lambda k: [eq(cos(mul(k, PI)), power(neg(ONE), k))],  # which is defined for an integer only
    "sin_pos": lambda a: [gt(a), gt(PI, a), gt(sin(a))],
    "sin_nonneg": lambda a: [ge(a), ge(PI, a), ge(sin(a))],
    "sin_sq_le": lambda a: [ge(mul(a, a), mul(sin(a), sin(a)))],
    "arctan_neg": lambda a: [eq(arctan(neg(a)), neg(arctan(a)))],
    "arctan_pos": lambda a: [gt(a), gt(arctan(a))],
    "arctan_lt": lambda a: [gt(RIGHT_ANGLE, arctan(a))],
    "arctan_le_self": lambda a: [ge(a), ge(a, arctan(a))],
    "arctan_inv": lambda a: [gt(a), eq(arctan(div(ONE, a)), sub(RIGHT_ANGLE, arctan(a)))],
    "arctan_tan": lambda a: [gt(a, neg(RIGHT_ANGLE)), gt(RIGHT_ANGLE, a), eq(arctan(div(sin(a), cos(a))), a)],
    "sin_arctan": lambda a: [eq(sin(arctan(a)), div(a, sqrt(_above_one(a))))],
    "cos_arctan": lambda a: [eq(cos(arctan(a)), div(ONE, sqrt(_above_one(a))))],
    "arcsin_sin": lambda a: [ge(a, neg(RIGHT_ANGLE)), ge(RIGHT_ANGLE, a), eq(arcsin(sin(a)), a)],
    "arcsin_neg": lambda a: [eq(arcsin(neg(a)), neg(arcsin(a)))],
    "sin_arcsin": lambda a: [eq(sin(arcsin(a)), a)],
    "cos_arcsin": lambda a: [eq(cos(arcsin(a)), sqrt(_below_one(a)))],
}
_TWO_ANGLES = {
    "sin_add": lambda a, b: [eq(sin(add(a, b)), add(mul(sin(a), cos(b)), mul(cos(a), sin(b))))],
    "cos_add": lambda a, b: [eq(cos(add(a, b)), sub(mul(cos(a), cos(b)), mul(sin(a), sin(b))))],
}
_VALUES = {
    "sin_zero": lambda: [eq(sin(ZERO), ZERO)],
    "cos_zero": lambda: [eq(cos(ZERO), ONE)],
    "sin_pi_div_four": lambda: [eq(sin(div(PI, number(4))), sqrt(HALF))],
    "cos_pi_div_four": lambda: [eq(cos(div(PI, number(4))), sqrt(HALF))],
    "sin_pi_div_six": lambda: [eq(sin(div(PI, number(6))), HALF)],
    "cos_pi_div_six": lambda: [eq(cos(div(PI, number(6))), mul(HALF, sqrt(number(3))))],
}
THEORY = Theory(
    {
        "sin": Signature(scalars(1), derivative=lambda f, rate: mul(cos(*f.args), rate(*f.args))),
        "cos": Signature(scalars(1), derivative=lambda f, rate: neg(mul(sin(*f.args), rate(*f.args)))),
        "arctan": Signature(scalars(1), derivative=lambda f, rate: div(rate(*f.args), _above_one(*f.args))),
        "arcsin": Signature(
            scalars(1),
            lambda f: [ge(_below_one(*f.args))],
            lambda f, rate: div(rate(*f.args), sqrt(_below_one(*f.args))),
        ),
    },
    {name: Rule("11", row, TRIGONOMETRY) for name, row in _ONE_ANGLE.items()}
    | {name: Rule("11 11", row, TRIGONOMETRY) for name, row in _TWO_ANGLES.items()}
    | {name: Rule("", row, TRIGONOMETRY) for name, row in _VALUES.items()},
)
