"""A step follows from a custom only while the document does not give the custom's letters another meaning."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.elaborate.document.glossary import Entry, Glossary
from symbound.kernel import terms as t
from symbound.kernel.theories.probability import sources
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.prose.sentences import rest_of_sentence
from symbound.review.document.case import Case
from symbound.review.verdicts import withhold
from symbound.syntax.alphabet import core
from symbound.syntax.binding import variables_of_derivatives
from symbound.syntax.lexemes import letters_in
from symbound.syntax.operators import letters_in_scripts
from symbound.syntax.trees import nodes_in, written
from symbound.verdict import Verdict


class _Custom(NamedTuple):
    name: str  # a pattern for the words with which a verdict names it
    subject: str  # a pattern for the start of what it is about, as that is spelled
    agreeing: str = ""  # any words on the subject have to hold this
    contrary: str = "(?!)"  # and neither words nor a formula this
    is_of_the_step: bool = False  # the formulas among the words must have no other letters than the step


_MAY_BE_NEGATIVE = r"^(<|\\leq ?)[-0]|^\\in[(\[]-"
_OF_ANOTHER_MASS = "Lebesgue|counting|finite|unnormali|signed|improper|flat|sub-?prob|mass|parameter"
_CUSTOMS = (
    _Custom("for the logistic", r"\\sigma(\(|$)", "sigmoid|logistic", r"temperature|\\mapsto"),
    _Custom("Kronecker", r"\\delta(_\{[i-n],?[i-n]\}|$)", "Kronecker|delta|indicator|[01]", r"^=(?!.*(cases|1))"),
    _Custom("as a covariance", r"\\Sigma", "varian|positive|scale", "cross-|indefinite|^=-"),
    _Custom("as a covariance", r"(\\mathbf\{)?[SCK]\}?(_|$)", contrary=r"(?<!non-)\bnegative|indefinite|skew|not "),
    _Custom("matrix of eigenvalues", r"(\\mathbf\{)?\\Lambda", "eigen|diagonal", "^=(?!.*(diag|lambda|top|\\{T|-1))"),
    _Custom("the decomposition", r"(\\mathbf\{)?[UVQ]", contrary="not ortho|invertible|non-?singular|arbitrary"),
    _Custom("for a row of", r"", contrary=r"column(?! vector)|eigenvector|^=[\[(]\\?\w+_\{1\},.*[\])]($|\\in)"),
    _Custom(
        "entropy|Gibbs", r"(\\math\w+\{)?([HhI]\}?\(|H\}?$)", "entrop|information", r"cross|nyi\b|Tsallis|estimat|bound"
    ),
    _Custom("meaning of (F_|the density)", r"[fF]_", r"densit|mass|distribut|(?i:pdf|pmf|cdf)"),
    _Custom("for a minimum", r".*\*", contrary="population", is_of_the_step=True),
    _Custom("as an unbiased", r"[gGv]_", contrary=r"clip|(?<!un)biased|smoothed", is_of_the_step=True),
    _Custom("one argument for its mean", r"[fFL]$", contrary=r"^=\\sum"),
    _Custom("one argument for its mean|as an unbiased", r"\S", contrary=r"(?<!un)biased|clipp|zeroth"),
    _Custom("one argument for its mean", r"([wx]|\\theta)$", contrary=r"^=.*\b[zS]\b|learn|train"),
    _Custom("one argument for its mean", r"([wx]|\\theta)_\{[tk]\}$", contrary=r"^[^=]*minimi[sz]er"),
    _Custom("for a transpose", r"[a-z]$", contrary="differentiable|function|real|scalar|number"),
    _Custom("for the square of", r"\S+\^\{[12]\}$", contrary="."),
    _Custom("Gibbs", r"\\mathrm\{KL\}", r"KL|Kullback|diverg|entrop|distance", r"^=(?!.*(\\log|\\ln|KL|cases|array))"),
    _Custom("the gradient of", r"[a-z](_|$)|\\(pi|lambda|alpha)", contrary=r"depend|softmax|^=.*\((x|w|\\theta)\)"),
    _Custom("at a law", r"(\\hat\{)?[RL]", contrary="majority|vote|averaged|Bayes"),
    _Custom("independent copies", r"\S+\^\{", "product|copies|pair|independent"),
    _Custom("in its set", r"[a-z]", contrary=r"^\\notin"),
    _Custom("for a prior", r"(P|\\pi|Q_\{0\})", contrary=r"^=.*\bS\b|(?<!in)depend|learn|posterior|train"),
    _Custom("for a Bregman|reason given for|proximal map|convex problem", r"\S+$", contrary=r"non-?convex|not convex"),
    _Custom("for a Bregman", r"\S+$", contrary="concave"),
    _Custom("Fenchel", r".*\*", "conjugate|dual|Legendre"),
    _Custom("of the ranges|union bound", r"\S+", contrary="Brownian|Wiener|continuous[ -]time"),
    _Custom("for a variance or a", r"(s|\\sigma|\\Sigma)_", "varian|deviation", r"(?<!un)biased|proxy"),
    _Custom("for a variance or a", r"[A-Z]", contrary=r"sub-?[gG]auss|sub-?exponential"),
    _Custom("Markov's|Hoeffding's|not negative|at each time|applied again", r"\S+$", contrary=_MAY_BE_NEGATIVE),
    _Custom("Hoeffding's", r"[A-Z]|\\ell", contrary=r"^\\sim\\mathcal\{N\}|[gG]auss|Rademacher"),
    _Custom("for a distance", r"[dW]", contrary=r"\^\{[2-9]\}$|KL|Kullback|divergence|squared|cost"),
    _Custom("Pinsker's", r"[dD]\b", "KL|Kullback|divergence|entropy", r"^=(?!.*(\\log|\\ln|KL|kl))"),
    _Custom("that is not negative", r"[A-Z]$", contrary=r"^=.*-|\breal\b"),
    _Custom("positive part of a log", r"\\l(og|n)", contrary="1"),
    _Custom(
        "Markov's|that is not negative",
        r"[A-Z]$",
        contrary=r"^\\sim\\mathcal\{N\}|Gaussian|normal|Rademacher|zero[ -]mean|centere?d",
    ),
    _Custom("for probabilities", r"[pq][_(]", "probabilit|distribution|simplex", r"unnormali|^=[^/{]*\)-"),
    _Custom(
        "as a count of draws",
        r"[NTn]_",
        "number|count",
        r"\w-1\}|<|before|prior to|until|success|reward|observed|agents|players",
    ),
    _Custom("(Hoeffding|Maurer)'s lemma", r"h$", contrary=r"^=.*\bS\b|learn|ERM|output|minimi"),
    _Custom("(Hoeffding|Maurer)'s lemma", r"\\ell|\\hat\{[RL]\}", contrary=r"unbounded|^=\\sum|^=\(.*\)\^\{2\}$"),
    _Custom("independent signs", r"\\(sigma|(var)?epsilon)(_|$)", contrary=r"^\\sim\\mathcal\{N\}|Gaussian|normal"),
    _Custom("independent signs", r"[a-z]$", contrary=r"^=.*\\sigma_"),
    _Custom("for a transition matrix", r"P(_|\^|$)", "transition|stochastic|Markov|kernel|probab|dynamic", r"^=.*-"),
    _Custom("for a Bellman", r"(\\mathcal\{)?[TB]\}?[_^]", contrary="step|regulari|soft|entrop|empiric|approxim"),
    _Custom("for a Bellman", r"(\\mathcal\{)?[TB]\}?$", contrary="step|regulari|soft|entrop|empiric|approxim|evaluat"),
    _Custom("in Young's", r"[a-z]$", contrary="^=.*-"),
    _Custom("in a divisor", r"\\(gamma|beta|rho)$", contrary="^=1$"),
    _Custom(
        "as a weight for probabilities",
        r"(u|\\(pi|lambda|alpha|theta))_",
        "probabilit|distribution|simplex|weight",
        r"unnormali|^=(?!.*\\sum)",
    ),
    _Custom("for an extreme member", r".*m(ax|in)\}", contrary="^=|non-?zero|positive|sub-?optimal|eigenvalue of"),
    _Custom("of mass 1", r"(\\hat\{)?(\\rho|\\pi|[PQ])\}?(_|$)", contrary=_OF_ANOTHER_MASS),
    _Custom("meaning of the Kullback", "D$", contrary="nyi|chi|Bregman|Hellinger|Wasserstein|variation"),
    _Custom("for the size of a set", "K$", "arm|action|class|expert|size|cardinal", r"^=\d"),
    _Custom("for a rate that is not", r"\\\w+$", contrary=r"^=([2-9]|1\d)\d*$"),
    _Custom("of the ranges|one of the values|as a constant", r"[i-n]$", contrary=r"^\\notin"),
)
_SIGNED = (
    "in a divisor|as a weight|outside a root|under a root|in a step size|as a factor of|as a positive rate|as a count"
    "|in Young's"
)
_OF_ANY_SIGN = re.compile(
    rf"{_MAY_BE_NEGATIVE}|^(=-|=\\log|=\\ln|\\sim)|(?<!non-)\bnegative|Rademacher|\bsign|Gaussian|noise"
    r"|eigenvalue|(?<!ive )\breal\b|(greater|larger) than (one|1)|correlation|polynomial"
)
_FRESH_DRAW = re.compile("one argument for its mean|as an unbiased|at an iterate")
_SAMPLE = re.compile(r"((?:\\xi|\\zeta|\b[zi])_\{([tk])\})")
_DEPENDENT = re.compile(r"without replacement|shuffl|cyclic|Markov(ian| chain)|reused|its own distribution")
_CHANCE = re.compile(r"use of ([pqP])[^=]* for the chance of")
_SHIFTED = re.compile(r"=[pq]_\{[^{}]+\}(\(\w\))?\+")
_DRAWN = re.compile(r"\\mathbb\{E\}_\{(\w)\\sim")
_INDEX = re.compile(r"(?<=[{,(])[a-z](?=[},)])")
_BOUND = re.compile(r"_\{([a-z])(?:=|\\in|\\sim)")
_LETTER = re.compile(r"\\?[A-Za-z]+")
_NEARBY = 200  # characters before a display
_REPEATED = re.compile("at each time|applied again|two times in a row")
_HOLDING_STILL = re.compile("does not show the variable|exchange of a derivative")
_MOVING = re.compile(
    r"partition function|normali[sz]|denominator|m(in|ax)imi[sz]er|softmax|stationary|\bvalue\b(?! of)|uniform"
)


def against_a_custom(verdict: Verdict, case: Case) -> Verdict | None:
    named = " ".join(verdict.follows_from)
    if not named:
        return None
    moving = _moving(case) if _HOLDING_STILL.search(named) else iter(())
    if letter := next(_contrary(named, case), "") or next(moving, ""):
        return withhold(verdict, f"it was read by a custom, but the text says otherwise of {name_text(letter)}")
    return None


def _contrary(named: str, case: Case) -> Iterator[str]:
    step, glossary = case.statement, case.background.glossary
    letters = letters_in(step.formula.lexemes)
    for letter in letters:
        if re.search(rf"use of {re.escape(name_text(letter))}\S* ({_SIGNED})", named):
            said = (entry.words or entry.formula for entry in glossary.on(letter, step))
            yield from [letter] * any(map(_OF_ANY_SIGN.search, said))
    if _REPEATED.search(named):  # a rate or a term that a formula gives in the time
        constants = (
            letter for letter in letters if not step.formula.usage.bare.isdisjoint((letter, f"{letter}^{{*}}"))
        )
        given = ((letter, entry) for letter in constants for entry in glossary.on(letter, step))
        yield from (x for x, entry in given if entry.subject in (x, f"{x}^{{*}}") and entry.letters & {"t", "k"})
    if "the independence" in named:  # one variable that a formula gives in another
        random = {letter for letter in letters if letter in "XYZ"}
        yield from (
            x
            for x in sorted(random)
            for entry in glossary.on(x, step)
            if entry.subject == x and entry.formula[:1] == "=" and entry.letters & random - {x}
        )
    if chance := _CHANCE.search(named):
        laws = (entry for x in ("I", "A") for entry in glossary.on(x, step) if entry.subject.startswith(f"{x}_"))
        is_other = (re.match(r"\\sim", x.formula) and chance[1] not in x.letters or "uniform" in x.words for x in laws)
        is_shifted = (_SHIFTED.match(x.formula) for x in glossary.on(chance[1], step))
        yield from [chance[1]] * (any(is_other) or any(is_shifted))
    if "Markov's" in named:  # its level is a number
        divisors = (part.args[-1] for part in t.subterms(*case.fact[1:]) if part.op in ("div", "inv"))
        levels = {x.data for divisor in divisors for x in sources(divisor) if x.op == "symbol"}
        yield from (x for x in sorted(levels) if case.background.ties.randomness(x, step))
    if "a sum of fixed length" in named:
        ties = case.background.ties
        yield from (x for x in sorted(step.formula.usage.sizes) if ties.randomness(x, step))
    if "values in [0, 1]" in named and glossary.latest_range(step) not in ("", "[0,1]"):
        yield r"\text{the range}"
    if _FRESH_DRAW.search(named):
        yield from _moved_by_the_draw(step, glossary)
    if "two letters for one draw" in named:
        drawn = set(_DRAWN.findall(step.formula.spelling))
        entries = (
            (x, entry) for x in letters for entry in glossary.on(x, step) if entry.subject in step.formula.mentions
        )
        moving = (
            (x, set(_INDEX.findall(entry.formula)) - set(_BOUND.findall(entry.formula)), entry) for x, entry in entries
        )
        yield from (x for x, own, entry in moving if own & drawn - set(_LETTER.findall(entry.subject)))
    yield from described_otherwise(named, step, glossary)


def _moved_by_the_draw(step: Statement, glossary: Glossary) -> Iterator[str]:
    """What the step takes for settled before a draw, though the text gives it by that draw."""
    spelling, letters = step.formula.spelling, letters_in(step.formula.lexemes)
    if _DEPENDENT.search(f"{step.display.lead[-_NEARBY:]} {rest_of_sentence(step.display.tail)}"):
        yield r"\text{the samples}"
    for draw, time in set(_SAMPLE.findall(spelling)):
        for letter in letters:
            for entry in glossary.on(letter, step):
                is_later = f"{time}+" in entry.subject
                is_shown = re.search(re.escape(entry.subject) + "(?![_^A-Za-z])", spelling) and "(" not in entry.subject
                yield from [letter] * bool(draw in entry.formula and is_shown and not is_later)


def described_otherwise(named: str, step: Statement, glossary: Glossary) -> Iterator[str]:
    letters = letters_in(step.formula.lexemes)
    for custom in (custom for custom in _CUSTOMS if re.search(custom.name, named)):
        for letter in (*letters, r"\log", r"\ln"):
            entries = (entry for entry in glossary.on(letter, step) if re.match(custom.subject, entry.subject))
            yield from (letter for entry in entries if _is_contrary(entry, custom, letters))


def _is_contrary(entry: Entry, custom: _Custom, letters: Sequence[str]) -> bool:
    if custom.is_of_the_step and entry.words and not entry.letters <= {*letters, "f", "x", "w", "t", "k"}:
        return True
    if re.search(custom.contrary, entry.words or entry.formula):
        return True
    return bool(entry.words) and not re.search(custom.agreeing, f"{entry.lead} {entry.words}")


def _moving(case: Case) -> Iterator[str]:
    """The letters that were held still under a derivative, though the text ties them to its variable."""
    step = case.statement
    variables = {core(name) for name in variables_of_derivatives(step.formula)}
    held = set[str]()
    for body, variable, *_ in (part.args for part in t.subterms(*case.fact[1:]) if part.op == "diff"):
        still = (
            part for part in t.subterms(body) if part.op in ("symbol", "item", "apply") and variable not in part.free
        )
        held.update(core(part.data) for part in still)
    for mean in (node for node in nodes_in(step.formula.tree) if node.text == r"\mathbb{E}"):
        law = set(map(core, letters_in_scripts(written(mean))))
        held |= law if variables.isdisjoint(law) else law - variables - {"x", "z", "a"}
    letters = (letter for letter in letters_in(step.formula.lexemes) if core(letter) in held - variables)
    for letter, entry in case.background.glossary.behind(letters, step):
        is_shown = not variables.isdisjoint(_LETTER.findall(entry.subject))
        is_tied = not is_shown and not variables.isdisjoint(map(core, entry.letters))
        if is_tied or _MOVING.search(entry.words) and (not is_shown or "uniform" in entry.words):
            yield letter
