r"""The base that a document's words give to `\log`.

Like all that is taken from prose it is a guess, so the document is checked for that base and for e alike.
"""

import re
from itertools import filterfalse

MAX_BASES = 3
_WORDS = {
    **dict.fromkeys(("two", "binary", "dyadic", "₂", "arbitrary", "any", "unspecified", "fixed"), "2"),
    **dict.fromkeys(("ten", "common", "decimal", "₁₀"), "10"),
}
_LOG = re.compile(r"(?<![a-z])log(?:arithms?|s)?(?![a-z])", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\.[a-z])[.!?](?:\s|$)(?!(?:The|Their|Its) base\b)")
_NUMBER = r"(?P<base>[2-9]|[1-9]\d|two|ten)\b"
_SUBSCRIPTED = r"\\?log ?_? ?(?P<base>(?:[2-9]|[1-9]\d)\b|₂|₁₀|(?<=_)[a-df-z]\b)"
_ARGUMENT = r" ?(?:\( ?(?:\\cdot|\w) ?\)|[a-z]\b)? ?"
_BARE = rf"\\?log(?! ?[_\d₂₁]){_ARGUMENT}"
_ENDS = rf"(?={_ARGUMENT}(?:[,;.)]|$|[a-z]{{2}}))"
_MEANS = (
    r"(?:(?:always|will|shall|is|to|be|used|here|as|an?|the|short\w*|abbreviat\w+|for|means?|denotes?|stands?|refers?"
    r"|understood|instead|in|place|of|we|simply|just|by|written|write) |, ?)"
)
_SIGN = r"\blog(?:arithms?|s)?\b(?![ -](?:loss|lik|densit|prob|partition|odds))"
_BASES = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        rf"(?<![\w-])base(?: (?:of|is|will be|equal to|always))*[ =-]*{_NUMBER}(?!-(?!log)[a-z])",
        rf"{_SIGN}.{{0,100}}\b(?:to|in|with|are|is)(?: the)? base[ -](?P<base>[b-df-z])\b(?!['-])",
        r"\b(?P<base>arbitrary|any|unspecified|fixed)(?: but fixed| fixed)? base\b(?! [a-z]{4}| [pq][ _])",
        r"\b(?P<base>2|10)-based? log",
        rf"\bbase of\b.{{0,60}}?\b(?:is|be|equals?|as) (?:always |taken (?:to be |as )?)?{_NUMBER}",
        rf"\b{_NUMBER} as (?:the|their|its) base\b",
        r"\b(?P<base>binary|dyadic|common|decimal) log(?:arithm|s\b)",
        rf"{_SIGN} (?:\w+ ){{0,5}}(?:is|are|be) (?:\w+ ){{0,3}}(?P<base>binary|decimal)\b(?! \w)",
        rf"{_BARE}(?:{_MEANS}{{1,8}}|(?::?=|\\equiv|\\triangleq|\\coloneqq) ?){_SUBSCRIPTED}{_ENDS}",
        rf"\\log ?(?:,|[a-z]{{2}}).{{0,80}}?{_SUBSCRIPTED} ?(?:[,;.)]|$)",
        rf"{_SUBSCRIPTED}{_ARGUMENT}{_MEANS}{{1,8}}{_BARE}(?![a-z])",
        rf"\b(?:logarithms|logs) (?:\w+ ){{0,5}}{_SUBSCRIPTED}",
    )
]
_NATURAL = re.compile(
    rf"(?:\\log{_ARGUMENT}|\b(?:logarithms|logs) )(?:{_MEANS}|are |taken ){{0,8}}(?:natural|base e\b)"
)
_OTHER_SIGN = re.compile(r"\\log ?_|\\l[gdb]\b|\blog[ -](?:scale|axis|axes|plot|grid|spac)")
_OF_A_PLOT = re.compile(r"(?!.*(?:logarithms|logarithm is|logs|\\log)\b).*\b(?:plot\w*|Fig\w*|axis|spaced)\b")
_BITS = re.compile(
    r"\bin (?:units of )?bits\b(?! ?(?:per|/) ?(?:dim|pixel))|\\log[^.]{0,60}= ?[\d.]+ ?bits?\b", re.IGNORECASE
)
_STORAGE = re.compile(r"(?!.*(?:log|entrop|information)).*(?:memory|stor(?:age|ed)|communicat|precision|quanti[sz])")
_NATS = re.compile(r"(?<!not )(?<!than )\bnats?\b|\bnatural log|\\log ?_ ?2", re.IGNORECASE)


def log_bases(text: str) -> dict[str, str]:
    """Each base other than e, with the words that give it."""
    bases: dict[str, str] = {}
    sentences = _SENTENCE_END.split(text)
    for sentence in filterfalse(_OF_A_PLOT.match, filter(_LOG.search, sentences)):
        for match in filter(None, (pattern.search(sentence) for pattern in _BASES)):
            is_of_log = "\\log" in match[0] or not _OTHER_SIGN.search(sentence) or re.search(r"\\log(?! ?_)", sentence)
            if is_of_log and not (_NATURAL.search(sentence) and _OTHER_SIGN.search(sentence)):
                bases.setdefault(_WORDS.get(match["base"].lower(), match["base"]), match[0].strip())
    units = (
        bits
        for bits in map(_BITS.search, (one for one in sentences if "bit" in one.lower()))
        if bits and not _STORAGE.match(bits.string.lower())
    )
    if not bases and (bits := next(units, None)) and not _NATS.search(text):
        bases["2"] = bits[0].strip(".,) ")
    return dict(list(bases.items())[:MAX_BASES])
