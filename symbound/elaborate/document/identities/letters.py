"""What a letter usually stands for, where the text gives it no formula."""

import re
from collections.abc import Iterator, Set

from symbound.elaborate.document.identities.common import Identity, equation
from symbound.printing import name_text
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.formulas import Formula

_COUNTED = re.compile(r"\\sum_\{([ijn])=1\}\^\{([mnN])\}")
_MOMENT = re.compile(r"(\\sigma|\\Sigma)_\{([A-Z]),?([A-Z])?\}")
_SAMPLE_MOMENT = re.compile(r"s_\{([xyz]),?([xyz])?\}")


def usual_definitions(step: Formula, given: Set[str]) -> Iterator[Identity]:
    """Of the letters that are not `given` by a formula: xᵢ is a row of X, and the σ of 1 − σ(z) is logistic."""
    text = step.spelling
    if r"\sigma" not in given and r"1-\sigma(" in text:
        yield "the use of σ for the logistic function", equation(r"\sigma(z)", r"\frac{1}{1 + \exp(-z)}")
    for index, count in dict.fromkeys(_COUNTED.findall(text)):
        for name in sorted(name for name in step.usage.bare if is_capital(name) and "_" not in name):
            small = name.replace(core(name), core(name).lower())
            members = re.findall(rf"(?<![A-Za-z]){re.escape(small)}(?:_\{{{index}\}}|\([^()]*_\{{{index}\}}\))", text)
            if members and small not in step.usage.bare and not any(one.startswith(small + "_") for one in given):
                words = f"the use of {name_text(members[0])} for a row of {name_text(name)}"
                yield words, equation(members[0], rf"{name}^\top I_{{{count}}} e_{{{index}}}")


def moments(step: Formula, given: Set[str]) -> Iterator[Identity]:
    """σ_X², σ_XY and Σ_XY beside X and Y, and the s_x² and s_xy of a sample beside its means."""
    counts = [count for _, count in _COUNTED.findall(step.spelling)]
    for name in (name for name in step.mentions if name not in given):
        words = f"the use of {name_text(name)} for a variance or a covariance"
        if (match := _MOMENT.fullmatch(name)) and {match[2], match[3] or match[2]} <= step.usage.bare:
            x, y = match[2], match[3] or match[2]
            if match[1] == r"\Sigma":
                yield words, equation(name, rf"\mathbb{{E}}[({x} - \mathbb{{E}}[{x}]) ({y} - \mathbb{{E}}[{y}])^\top]")
            else:
                yield words, equation(name if match[3] else f"{name}^2", rf"\mathrm{{Cov}}({x}, {y})")
        elif (match := _SAMPLE_MOMENT.fullmatch(name)) and counts and match[1] != match[2]:
            x, y, n = match[1], match[2] or match[1], counts[0]
            total = rf"\sum_{{i=1}}^{{{n}}} ({x}_i - \bar{{{x}}}) ({y}_i - \bar{{{y}}})"
            if {rf"\bar{{{x}}}", rf"\bar{{{y}}}"} <= step.usage.bare and f"{n}-1" in step.spelling:
                yield words, equation(name if match[2] else f"{name}^2", rf"\frac{{1}}{{{n} - 1}} {total}")
