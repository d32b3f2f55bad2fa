"""Signs to which a document's words give another meaning than the reader's, as in "let ‖·‖ be any norm".

The step that was read is then not the one that was meant, so neither a proof nor a witness counts.
"""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from symbound.kernel.terms import SCALAR, Fact, Term, kind, literal, subterms
from symbound.prose.structure import Role, role
from symbound.syntax.alphabet import core
from symbound.syntax.sentences import Setting


def _letters(term: Term) -> set[str]:
    return {core(one.data) for one in (*term.free, *(x for x in (term, *term.args[:1]) if x.op == "item"))}


def _plain_factors(term: Term) -> set[str]:
    return {core(one.data) for one in term.args if one.op == "symbol"}


class Sign(NamedTuple):
    words: str  # a pattern for what the text says
    written: str  # a pattern for the sign in a row, with NAME for the group `name` of the words
    is_part: Callable[[Term], bool]  # whether a term can have come from it
    reading: str
    is_a_hint: bool = False  # the words do not name the sign, so they speak for their own section only
    sentence: str = ""  # a pattern for the start of the sentence that has the words
    letters: Callable[[Term], set[str]] = _letters  # those of a term that the name may be


def _is(op: str, of_array: bool = False) -> Callable[[Term], bool]:
    return lambda term: term.op == op and not (of_array and term.args[0].shape == SCALAR)


def _is_root(term: Term) -> bool:
    is_fractional = term.op == "pow" and (literal(term.args[1]) or 0) % 1 != 0
    return (term.op == "sqrt" or is_fractional) and term.shape != SCALAR


_IS = r" (?:\w+ ){0,2}?(?:is|be|denotes?|for|means|stands for) "
_NAME = r"(?<![\w\\])(?P<name>\\[A-Za-z]+|[A-Za-z])"
_OPERAND = r" ?(?:\\cdot|\\?\w+|\.) ?"
_BARS = r"(?:\\(?:left|right) ?)?(?:\\\||\\[lr]?Vert|‖|\|\|)"
_NORM = rf"(?:{_BARS}{_OPERAND}{_BARS}|\\norm{_OPERAND})"
# What is said of ‖A‖ or ‖f‖ is about matrices or functions, and leaves the norms of other letters alone.
_SOME_NORM = rf"(?:{_BARS} ?(?P<name>[A-Zf]) ?{_BARS}|(?!{_BARS} ?[A-Zf]\b){_NORM})"
_ANGLES = rf"\\langle{_OPERAND},{_OPERAND}\\rangle"
_NO_BARS = rf"(?:(?!{_BARS}).)*+"
_WITHOUT_SUBSCRIPT = rf"^(?:(?:{_NO_BARS}{_BARS}){{2}}(?:\^\{{?2\}}?)?_)*+{_NO_BARS}{_BARS}|\\norm"
_LET = r"(?P<let>\b(?:[Ll]et|[Dd]efine|the norm)[ .]{1,3})?"  # after which a plain = defines too
_DEFINED = r"(?: ?\^ ?2)? ?(?::=|\\coloneqq|\\triangleq|(?(let)=|(?!))) ?"
_ANY_PRODUCT = rf"{_ANGLES}{_IS}(?:an?|any|some) (?:\w+ )?(?:inner|scalar) product"
_WEIGHTED = r"(?:\\sqrt )?\\?\w+ ?\^ ?\S+ (?:[A-Z]|\\[A-Z]\w+) ?\\?\w"  # xᵀAx
_ABSOLUTE_SUM = r"\\sum[^.,;|]{0,15}\|[^|]{1,8}\|(?! ?\^)"
_OTHER_NORM = (
    r"(?:(?:an?|any|some) (?:arbitrary |general |given |fixed )?"
    r"|the (?:sup\w*|max\w*|uniform|infinity|Mahalanobis|(?:\\?(?:ell|[lL]) ?[_^]? ?)?(?:1|p|\\infty))[ -]*)norm"
)
_KIND_OF_NORM = r"(?:sup\w*|max\w*|infinity|\\?(?:ell|[lL]) ?[_^]? ?(?:1|p|\\infty))"
_ANOTHER_SPACE = (
    r"\b(?:(?:general|arbitrary|non-Euclidean|pair of dual) norms?|(?:[Ff]ix|[Cc]onsider|[Gg]iven) a norm"
    r"|(?:be|is|in|[Cc]onsider|[Ff]ix) an? (?:[\w-]+ ){0,3}(?:Banach|normed(?: \w+)?) space"
    r"|for (?:any|every|all) norms?\b"
    rf"|(?:(?:[Ee]quip|[Ee]ndow)\w* (?:[^.,;]{{0,25}} )?with|[Ww]e (?:use|work with|work in))"
    rf" the {_KIND_OF_NORM}[ -]*norm"
    rf"|[Aa]ll norms are (?:the )?{_KIND_OF_NORM})"
)
_PLAIN_NORM = rf"{_BARS} ?\\cdot ?{_BARS}(?! ?_)"
_OF_ANOTHER_NORM = (
    r"(?!.*(?<!non-)(?<!necessarily )(?<!not )(?:Euclid|(?:ell|\b[lL]) ?[_^]? ?2|\b2[ -]+norm|spectral|Frobenius))"
    rf".*(?:\b(?:{_KIND_OF_NORM}|nuclear|trace|variation|generic|general|arbitrary|dual)[ -]+norm|\bits dual|Euclid"
    rf"|{_PLAIN_NORM} ?:?= ?{_NORM} ?_ ?(?![2F ]))"
)
_BY_ENTRY = r"(?:element|entry|component|coordinate|point)[ -]?wise"
_T_COUNTS = (
    r"(?:\bT (?:(?:is|be|denotes?) )?the (?:time )?(?:horizon|number of)|\bhorizon T\b|\bT (?:steps|rounds|iterations)"
    r"|\bT ?\\in ?(?:\\mathbb )?N\b|\bT\b[^.,;]{0,15} an? (?:\w+ )?integer|\bpower (?:of )?T\b)"
)
_TO_THE_T = r"\}?\^(?:T|\{T\})"
EUCLIDEAN = r"the Euclidean norm, which is plainly `\|x\|_2`"
_A_TRANSPOSE = r"a transpose; a power is plainly `^{1 \cdot T}`"
_AT_A_TIME = rf"{_NAME}(?: ?_ ?\w)? ?\^ ?(?:[a-z]|\\ell)"
_BY_ITSELF = (  # a Latin letter among words or in a list, and not within a formula
    r"(?:(?<=[a-z]{2} )|(?<=, )|(?<= \()|(?<= \\ ))(?P<name>(?!e)[a-z])(?: ?_ ?\w)? ?\^ ?[a-z0]"
    r"(?= [a-z]{2}| ?[,.)]|\\ )"
)
_OF_ITERATES = r"(?!.*\b(?:rate|factor|power|at most|per))(?=.*\b(?:iterat(?:e|ion)s?|rounds?|generate[sd])\b)"
_WITH_A_SUPERSCRIPT = r"NAME\}?(?:_\w|_\{\w+\})?\^\{?(?:\d|[a-z]|\\ell)"
_A_POWER = "a power; an index is plainly `x^{(k)}`"
_TWO_INDICES = r" ?_ ?[i-l] ?,? ?[i-l]"


def _by_entry(sign: str) -> str:
    sign = rf"(?:{sign}|\b[Aa]ll (?!activ|nonlin)(?:\w+ )?(?:operations|functions)(?! on vectors (?:are|act)))"
    return (
        rf"{sign}[^.,;]{{0,40}}\b(?:is|are|applied|taken|acts?|understood|the) {_BY_ENTRY}|{_BY_ENTRY} (?:\w+ )?{sign}"
    )


def _is_rather_a_power(term: Term) -> bool:
    """As (I − ηH)ᵀ is, and a sum or a multiple of rows, whose letters were taken for vectors only for their ᵀ."""
    if term.op == "transpose":
        return term.args[0].op == "add" and any(part.op == "identity" for part in term.args[0].args)
    return term.op in ("add", "mul") and all(one.shape[0] == 1 for one in term.args) and term.shape[1] != 1


def _is_linear_in_t(term: Term) -> bool:
    """Whether a Bellman operator stands as a matrix or a number before a sum, a multiple or a zero of values."""
    first, *rest = term.args if term.op == "mul" else [term]
    sign = first.args[0] if first.op == "pow" else first
    if not rest or sign.op != "symbol" or not re.match(r"(\\mathcal\{T\}|T)($|[_^]\{\(?(\\pi|\*))", sign.data):
        return False
    is_of_values = all(core(x.data) in "uvqUVQc" for x in subterms(*rest) if x.op == "symbol")
    return is_of_values and any(one.op in ("add", "mul", "zero", "number") for one in rest)


def _cancels_a_set(term: Term) -> bool:
    """Whether a sum has ∂f(x) with both signs."""
    summands = term.args if term.op == "add" else ()
    added, taken = ([x for x in summands if (x.op == "neg") is is_taken] for is_taken in (False, True))
    shared = set(subterms(*added)).intersection(subterms(*taken))
    is_linear = all(one.op not in ("norm", "pow", "transpose") for one in subterms(term))  # as a formula in sets is
    return is_linear and any(one.op == "apply" and one.data.startswith(r"\partial") for one in shared)


def _is_against_a_measure(term: Term) -> bool:
    return term.op == "binding" and term.data == "set_integral" and term.args[2].op == "apply"


def is_a_plain_norm(term: Term) -> bool:
    """Whether bars with no subscript can have been read as this term."""
    return kind(term) in ("norm", "spectral_norm")


_SIGNS = (
    Sign(
        rf"{_LET}{_SOME_NORM}(?:{_IS}{_OTHER_NORM}"
        rf"|{_DEFINED}(?:{_WEIGHTED}|{_ABSOLUTE_SUM}|\\max|\\sup|{_NORM} ?_ ?(?![2F])))"
        rf"|\b{_OTHER_NORM} {_NORM}(?!_)|{_ANY_PRODUCT}[^.]{{0,60}}(?:induced|associated) norm",
        _WITHOUT_SUBSCRIPT,
        is_a_plain_norm,
        EUCLIDEAN,
    ),
    Sign(_ANOTHER_SPACE, _WITHOUT_SUBSCRIPT, is_a_plain_norm, EUCLIDEAN, is_a_hint=True),
    Sign(_PLAIN_NORM, _WITHOUT_SUBSCRIPT, is_a_plain_norm, EUCLIDEAN, sentence=_OF_ANOTHER_NORM),
    Sign(
        rf"{_ANY_PRODUCT}|{_LET}{_ANGLES}{_DEFINED}{_WEIGHTED}",
        r"\\langle[^,]{0,200},|⟨",
        _is("transpose"),
        r"the dot product, which is plainly `x^\top y`",
    ),
    Sign(
        rf"(?<![\\|])\|{_OPERAND}\|{_IS}[^.,;]{{0,20}}(?:operator|spectral|matrix|Frobenius|nuclear) norm",
        r"(?<![\\|])\|(?!\|)|\\[lr]?vert",
        lambda term: kind(term) == "abs" or term.op == "det",
        r"an absolute value; a norm is plainly `\|A\|`",
    ),
    Sign(rf"\|{_OPERAND}\|{_IS}[^.,;]{{0,30}}{_BY_ENTRY}", r"\||vert", _is("det"), r"a determinant, plainly `\det`"),
    Sign(
        rf"(?:∗|\\ast){_IS}[^.,;]{{0,30}}(?:Hadamard|convolution|{_BY_ENTRY})",
        r"(?<![\^{])(?:\*|\\ast)",
        _is("mul"),
        r"an ordinary product; write `\odot` or `\star` for another",
    ),
    Sign(
        rf"\\cdot{_IS}[^.,;]{{0,30}}(?:Hadamard|{_BY_ENTRY} (?:product|multipl))",
        r"\\cdot",
        lambda term: term.op == "mul" and sum(factor.shape != SCALAR for factor in term.args) > 1,
        r"an ordinary product; write `\odot` for another",
    ),
    Sign(
        rf"\\(?:succ|prec)(?:eq)?(?: ?\w)?"
        rf"(?:{_IS}(?:the |an? )?{_BY_ENTRY}| (?:if|means)(?: that)? (?:all|each|every) entr)",
        r"\\succ|\\prec|[≻⪰≺⪯]",
        lambda term: 1 not in term.shape,
        "the semidefinite order",
    ),
    Sign(
        r"(?:\\exp|\bexponentials)(?: and \S+)? (?:is|are)(?: \w+){0,3} base[ -](?:2|10|two|ten)\b",
        r"exp",
        _is("exp"),
        "a power of e",
    ),
    Sign(_by_entry(r"\\exp\b|\bexponential\w*"), "", _is("exp", True), "the exponential of a matrix"),
    Sign(_by_entry(r"\\sqrt|\broots?\b"), "", _is_root, "the root of a matrix"),
    Sign(
        rf"\binverses? (?:in this \w+ )?(?:is|are) (?:\w+ )?{_BY_ENTRY}",
        "",
        _is("inv", True),
        "the inverse of a matrix",
    ),
    Sign(
        r"\bN ?(?:\\left ?)?\([^(),]{1,20}, ?(?P<spread>\\?[A-Za-z]+) ?(?:\\right ?)?\)[^.]{0,80}"
        r"\b(?:standard deviation|precision)(?: matrix)? (?P=spread)\b(?! ?[\^_])",
        "",
        lambda term: term.op == "expect" or (term.op == "named" and term.data == r"\mathcal{N}"),
        "a Gaussian with that variance",
    ),
    Sign(_by_entry(r"\b(?:squares?|squaring|powers?)\b(?![ -]root)"), "", _is("pow", True), "the power of a matrix"),
    Sign(
        rf"\b[Aa]ll (?:\w+ )?operations (?:are )?(?:\w+ )?{_BY_ENTRY}",
        _BARS,
        lambda term: term.op in ("norm", "abs") and term.args[0].shape == SCALAR,
        "a formula in scalars",
    ),
    Sign(
        rf"{_NAME}(?: ?[_^] ?\\?\w+)?{_IS}(?:the|an?) (?:[\w-]+ ){{0,2}}"
        r"(?:Bellman(?: \w+)? operator|(?:non-?linear|affine) (?:operator|map|transformation|function)"
        r"|proximal|projection on(?:to)? (?:the|an?) (?:\w+ )?(?:convex|set|ball|simplex|feasible))",
        r"NAME\}?(?:[_^]\{?\\?\w+\}?)? ?(?:\\left)?\(",
        lambda term: term.op == "mul" and any(factor.op == "add" for factor in term.args[1:]),
        "a matrix, which is linear",
    ),
    Sign(
        rf"{_NAME}{_IS}(?:the|an?) (?:[\w-]+ ){{0,2}}(?:set|class|body|ball)\b",
        r"NAME\}? ?[-+] ?(?:\\math\w+ ?\{?)?NAME",
        _is("add"),
        "a number, and no set",
    ),
    Sign(r"\bMDPs?\b|\bBellman\b|\bMarkov decision", "T", _is_linear_in_t, "a product with T, which is linear"),
    Sign(rf"\^ ?-1{_IS}[^.,;]{{0,30}}(?:pseudo|generali[sz]ed|Moore)", "", _is("inv", True), "a true inverse"),
    Sign(rf"{_IS}the fractional part", r"\\\{", lambda _: True, "plain brackets"),
    Sign(rf"\b[tT]r{_IS}the normali[sz]ed trace", "", _is("trace"), "the sum of the diagonal"),
    Sign(rf"\[{_OPERAND}\]{_IS}the (?:integer part|floor)", r"(?<![E}])\[", lambda _: True, "plain brackets"),
    Sign(
        r"(?:\b(?:[Ll]et|[Ww]here|[Hh]ere|and|matrix)|[.,]) I (?:is|be|denotes?) (?:the|an?) "
        r"(?![^.;]{0,80}(?:[iI]dentity|unit|diagonal))(?!mutual|index set|interval)[\w -]{0,30}",
        r"(?<![A-Za-z])I(?![A-Za-z]|\}?_)",
        _is("identity"),
        "the identity, which is plainly `I_d`",
    ),
    Sign(
        rf"\b[ij](?:{_IS}the imaginary| ?:?= ?\\sqrt ?-1| ?\^ ?2 ?= ?-1)",
        "",
        lambda term: term.op == "symbol" and term.data in ("i", "j", r"\mathrm{i}"),
        "a real number, as all are",
    ),
    Sign(
        rf"(?<![\w\\])E(?: ?\[{_OPERAND}\])?{_IS}the (?:conditional expectation|expectation condition(?:al|ed))",
        "",
        lambda term: term.op == "sum" and any(kind(x) == "mean" and len(x.args) == 1 for x in subterms(term)),
        "the same mean in each term of the sum",
    ),
    Sign(
        rf"\\r(?:floor|ceil){_IS}the (?:nearest|closest|[^.,;]{{0,30}}\b(?:strictly|power|multiple|even|odd))",
        "",
        lambda term: term.op == "apply" and term.data.startswith((r"\lfloor", r"\lceil")),
        "the floor or the ceiling",
    ),
    Sign(r"\b(?:signed|complex) measures?", "", _is_against_a_measure, "an integral against a positive measure"),
    Sign(
        r"\bnumerator[ -]layout|\bJacobian (?:layout|convention)",
        "",
        lambda term: term.op == "diff" and 1 not in term.args[1].shape,
        "a derivative in the denominator layout",
    ),
    Sign(
        r"\bEinstein('s)? (?:summation|convention|notation)|[Rr]epeated indices[^.]{0,30}\bsum"
        r"|\b[Ss]um\w* [^.]{0,30}repeated indices",
        "",
        lambda term: term.op in ("mul", "pow") and any(variable.op == "index" for variable in term.free),
        "a product of single members, with no sum",
    ),
    Sign(
        r"\b[Vv]ectors are (?:\w+ ){0,2}rows?\b(?! of)|\brow[ -]vector convention",
        "",
        lambda term: term.op == "transpose" and term.shape[0] == 1,
        "a formula in columns",
    ),
    Sign(
        rf"{_AT_A_TIME}{_IS}the [^.,;]{{0,40}}\b(?:iterates?|iteration|layer|step)\b",
        _WITH_A_SUPERSCRIPT,
        _is("pow"),
        _A_POWER,
    ),
    Sign(_BY_ITSELF, _WITH_A_SUPERSCRIPT, _is("pow"), _A_POWER, sentence=_OF_ITERATES),
    Sign(
        r"\b[Ss]uperscripts? (?:\w+ ){0,2}(?:index|denote|indicate|count|for)\w*"
        r" (?:\w+ )?(?:iterat|time|layer|round|step)\w*",
        r"[A-Za-z]\}?\^\{?(?:[a-z01]|\\ell)",
        lambda term: term.op == "pow" and term.args[0].op == "symbol" and literal(term.args[1]) in (None, 0, 1),
        _A_POWER,
    ),
    Sign(
        rf"{_NAME}{_IS}(?:the|an?) (?:[\w-]+ )?"
        r"(?:sigmoid|activation(?! of (?:the |a )?(?:neuron|unit))|ReLU|softmax|non-?linearity|logistic function)",
        r"NAME ?(?:\\left)?\(",
        _is("mul"),
        "a factor, and no function",
        letters=_plain_factors,
    ),
    Sign(
        rf"\b(?:function|map|measure) {_NAME}(?![A-Za-z])(?! ?[_^(])",
        r"NAME ?(?:\\left)?\(",
        _is("mul"),
        "a factor, and no function",
        letters=_plain_factors,
        is_a_hint=True,
    ),
    Sign(r"\bsubdifferential|\bconvex", r"\\partial", _cancels_a_set, "one subgradient, and no set"),
    Sign(
        r"(?<![\w\\{])(?<!mathbb )(?<!bf )E "
        r"(?:(?:is|be|denotes?) the number of|(?:\w+ )?(?:steps|epochs|rounds|iterations)\b)",
        r"(?<![A-Za-z{])(?<![a-z] )E ?(?:\\left)?[(\[]",
        lambda term: kind(term) == "mean",
        "a mean",
    ),
    Sign(
        rf"{_NAME}{_IS}(?:the|an?) (?:[\w-]+ )?(?:transition|stochastic|mixing) matrix(?=.{{0,200}}?{_T_COUNTS})",
        rf"NAME{_TO_THE_T}",
        lambda _: True,
        _A_TRANSPOSE,
    ),
    Sign(
        _T_COUNTS,
        rf"^(?=.*\\(?:top|intercal)).*[A-Z)]{_TO_THE_T}",
        lambda term: term.op == "transpose" and 1 not in term.shape,
        _A_TRANSPOSE,
    ),
    Sign(_T_COUNTS, rf"\){_TO_THE_T}", _is_rather_a_power, _A_TRANSPOSE),
    Sign(
        rf"{_NORM} ?_ ?p(?: ?\^ ?p)? ?(?::?=|\\coloneqq|\\triangleq)[^.,;]{{0,15}}(?:\\int|\bE\b)"
        rf"|{_NORM} ?_ ?p{_IS}the L ?[_^] ?p",
        r"\|_|Vert_",
        lambda term: kind(term) == "one_norm",
        "a sum over entries",
    ),
    Sign(
        rf"{_NAME}(?:{_IS}(?:the |an? )?(?:block matrix|partitioned)|{_TWO_INDICES} ?\\in ?[^.,;]{{0,20}}\\times)",
        r"NAME\}?\^\{?(?:T|\\top|\\intercal)\}?(?:\\right)?[)\]]_",
        lambda _: True,
        "a matrix of numbers, not of blocks",
    ),
    Sign(
        rf"\bprimes? (?:\w+ ){{1,4}}(?:derivative|differentiat)|'{_IS}an? (?:\w+ )?copy"
        r"|[A-Z]' ?:?= ?(?:\\frac ?)?(?:d|\\partial)",
        r"^(?!.*\^\{?(?:T|\\top|\\intercal|\\math\w+\{T)).*'",
        _is("transpose"),
        r"a transpose, which is plainly `^\top`",
    ),
    Sign(
        rf"\\bullet(?: \\?\w+)?(?:{_IS}| ?:?= ?)"
        r"(?![^.;]{0,40}(?:inner|scalar|dot|Frobenius|[tT]r\b|trace|\\sum|\\langle))",
        r"\\bullet|•",
        _is("transpose"),
        "the inner product",
    ),
    # Customs, by the words with which a verdict names them.
    Sign(
        r"\bbiased (?:gradient|estimat)|probability[^.]{0,30} proportional|importance sampl|non-?uniform",
        "one argument for its mean|an unbiased gradient",
        lambda _: True,
        "an unbiased estimate",
    ),
    Sign(
        r"\bp ?< ?1(?![\d.])|\bp ?\\in ?\( ?0 ?, ?1|quasi-?norm|\bp ?= ?(?:0|1/2)\b",
        "subscript p for a norm",
        lambda _: True,
        "a norm",
    ),
    Sign(
        r"\b(?:LDL|CUR|Jordan)\b|factor model|un-?normali[sz]ed eigenvec",
        "the decomposition",
        lambda _: True,
        "a product with orthogonal factors",
    ),
    Sign(r"\b[Uu]n-?normali[sz]ed", "Gibbs", lambda _: True, "a divergence between two laws"),
    Sign(r"\b[Uu]n-?normali[sz]ed polic", "a law of mass 1", lambda _: True, "a policy of mass 1"),
    Sign(r"\b(?:column[ -]|sub-?)stochastic", "a transition matrix", lambda _: True, "a matrix with rows of mass 1"),
    Sign(rf"{_ANY_PRODUCT}|{_LET}{_ANGLES}{_DEFINED}", "the entries of a vector", lambda _: True, "the dot product"),
    Sign(
        r"\bcomplex (?:Hilbert|inner)|\b(?:indefinite|sesquilinear)", "one inner product", lambda _: True, "a real one"
    ),
)
_THROUGHOUT = re.compile(
    r"(?i)\b(throughout|the rest of|the remainder|from (now|here) on|hence?forth|hereafter|always"
    r"|what follows|the sequel|this (paper|work|thesis|book|chapter))"
)
_WHERE = re.compile(r"(?<!xcept )\bwhere\b(?!.*\b(below|all)\b)")
_LONGEST_CLAUSE = 200  # characters
_MAX_NAMES = 20  # for which the text changes one sign


class Where(NamedTuple):
    """A step's section, and the blocks that it stands in or proves."""

    section: int
    blocks: Sequence[tuple[Role, int]]


class _Saying(NamedTuple):
    words: str
    setting: Setting
    is_general: bool  # it is said of the whole text
    is_of_one_formula: bool  # it stands in a "where" clause
    is_a_hint: bool

    def may_have_ended(self, at: Where) -> bool:
        """The ‖·‖ of "the dual of a norm ‖·‖" is a variable of that definition, though the text may go on with it."""
        is_a_definition = any(kind.startswith("def") for kind, _ in self.setting.blocks) and not self.is_general
        is_local = self.is_of_one_formula and at.section != self.setting.headings
        return is_local or (is_a_definition and at.section > self.setting.headings and "a norm" in self.words)

    def holds(self, at: Where) -> bool:
        """Running text may speak of all, as an appendix on notation does. A theorem speaks of its own proof."""
        own = {(role(kind), number) for kind, number in self.setting.blocks}
        later = at.section - self.setting.headings
        if self.is_general:
            return True
        if self.is_a_hint and later != 0 and own.isdisjoint(at.blocks):
            return False
        if not (local := {block for block in own if block[0] in (Role.THEOREM, Role.PROOF, Role.EXAMPLE)}):
            return later >= 0 or not any(kind.startswith("def") for kind, _ in self.setting.blocks)
        may_be_its_proof = later > 0 and [kind for kind, _ in at.blocks] == [Role.PROOF]
        return later in (0, 1) or may_be_its_proof or not local.isdisjoint(at.blocks)


class Misread(NamedTuple):
    words: str
    reading: str
    may_have_ended: bool


def _before(said: re.Match[str]) -> str:
    return said.string[max(0, said.start() - _LONGEST_CLAUSE) : said.start()].rpartition(". ")[2]


def _sentence_of(said: re.Match[str]) -> str:
    return _before(said) + said.string[said.start() : said.end() + _LONGEST_CLAUSE].partition(". ")[0]


def _is_of_one_formula(said: re.Match[str]) -> bool:
    """As "where the inverse is element-wise" is."""
    before = _before(said)
    is_wider = _THROUGHOUT.search(before + said.string[said.start() : said.end() + 40])
    return bool(_WHERE.search(before) and re.search(_BY_ENTRY, said[0]) and not is_wider)


class Signs:
    def __init__(self, stretches: Sequence[tuple[Setting, str]]) -> None:
        self._stretches, self._wording = stretches, " ".join(x for _, x in stretches)
        self._starts = list(accumulate(len(x) + 1 for _, x in stretches))
        self._changed: dict[Sign, list[tuple[str, list[_Saying]]]] = {}

    def _said_of(self, sign: Sign) -> list[tuple[str, list[_Saying]]]:
        """By its letter, if any. A search of all the text is slow, so it waits for a step that has the sign."""
        if sign not in self._changed:
            found: dict[str, dict[Setting, _Saying]] = {}
            for match in re.finditer(sign.words, self._wording):
                words = _sentence_of(match) if sign.sentence else match[0]
                if not re.match(sign.sentence, words):
                    continue
                setting, stretch = self._stretches[bisect(self._starts, match.end() - 1)]
                is_general = _THROUGHOUT.search(stretch) is not None
                saying = _Saying(words.strip(" .,"), setting, is_general, _is_of_one_formula(match), sign.is_a_hint)
                found.setdefault(match.groupdict().get("name") or "", {})[setting] = saying
            self._changed[sign] = [(name, [*said.values()]) for name, said in islice(found.items(), _MAX_NAMES)]
        return self._changed[sign]

    def misread(self, formulas: Sequence[str], facts: Sequence[Fact], at: Where) -> list[Misread]:
        """Why the facts may not be what these formulas say."""
        parts, found = list(subterms(*(side for fact in facts for side in fact[1:]))), []

        def stands(sign: Sign, name: str) -> bool:
            written, own = sign.written.replace("NAME", re.escape(name)), filter(sign.is_part, parts)
            is_written = any(re.search(written, formula) for formula in formulas)
            return is_written and any(not name or name in sign.letters(part) for part in own)

        for sign in (sign for sign in _SIGNS if self._changed.get(sign) != [] and stands(sign, "")):
            for name, said in self._said_of(sign):
                if (holding := [saying for saying in said if saying.holds(at)]) and stands(sign, name):
                    found.append(Misread(holding[0].words, sign.reading, all(x.may_have_ended(at) for x in holding)))
        return found
