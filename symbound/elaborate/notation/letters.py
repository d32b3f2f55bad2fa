"""What a name stands for: a bound variable, a symbol, a member of a family, a constant, or something undeclared."""

from __future__ import annotations

import re

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Value, known, parts
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import entries
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.sizes import sizes_in
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.sizes import names
from symbound.kernel.terms import Term
from symbound.syntax.alphabet import core, is_capital, subscript_letters
from symbound.syntax.lexemes import TRANSPOSES, Lexeme, spell, unread
from symbound.syntax.operators import HOLE, Template
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import IDENTITIES, SIZE_LETTERS, Name, barred_name, name_of, value_name

_TIMES = {"t", "k"}  # θ_t is a symbol of its own, where θ_1 may be an entry of θ
_STARS = ("*", r"\ast", r"\star")  # y_* is a point of its own
_PLACES = ("k", "l", r"\ell", "p", "q", "r", "s")
NUMBER_SETS = tuple(rf"\mathbb{{{letter}}}" for letter in "RNZSQC")


def letter(r: Resolver, node: Node, run: Run) -> Draft | None:
    if node.kind == "NUMBER" and node.text in ("0", "1") and node.script("SUB"):
        return value(r, node._replace(kind="NAME", lexeme=bold(node.lexeme)))
    return value(r, node) if node.kind == "NAME" else None


def value(r: Resolver, node: Node) -> Draft:
    name = name_of(node)
    is_vector = "e" in r.usage.transposed and r.horizon(node.lexeme) is None
    if name.text == r"\mathrm{e}" or (name.text == "e" and not r.is_taken("e") and not is_vector):
        return _euler(r, node, name)
    return r.raised(_meaning(r, node, name), name.rest)


def _meaning(r: Resolver, node: Node, name: Name) -> Draft:
    if name.text in r.bound:
        return r.bound[name.text]
    is_another = name.labels or r.is_taken(name.text) or name.text in r.usage.outcomes
    if node.text in IDENTITIES and not is_another and _may_be_size(r, name.subscript):
        return _identity(r, node, name)
    if node.text in (r"\mathbf{0}", r"\vec{0}") and not r.is_taken(name.text):
        return Draft("zero")
    if node.text == r"\mathbf{1}" and not r.is_taken(name.text):
        return _ones(r, name)
    if is_a_set(r, node) or node.text == r"\mathrm{d}":
        raise unread(node.lexeme, "a set or a differential is not a value")
    if place := _place_of_unit(r, node, name):
        other = _member(r, node, name) or r.named_value(name.text, node.lexeme)
        return entries.as_unit(other, place) if isinstance(other.data, Value) else other
    if (name.subscript or name.labels) and (member := _member(r, node, name)):
        return member
    return r.named_value(name.text, node.lexeme)


def is_a_set(r: Resolver, node: Node) -> bool:
    """𝕊 is the sphere or the symmetric matrices only with a size. Alone it is often a sample."""
    is_sample = node.text == r"\mathbb{S}" and not node.script("SUP") and not node.script("SUB")
    return node.text in NUMBER_SETS and not is_sample and not (node.kind == "NAME" and name_of(node).text in r.bound)


def _place_of_unit(r: Resolver, node: Node, name: Name) -> Draft | None:
    """The i of an undeclared e_i. Beside e, e_0 or e_{k+1} it is an error or a residual, and no unit vector."""
    if core(node.text) != "e" or r.in_hypotheses or name.labels or not name.subscript or len(name.subscript.inner) > 1:
        return None
    context = r.context
    kin = {other for other in (*r.usage.mentioned, *context.values) if other.partition("_")[0] == name.base}
    is_plain = all(re.fullmatch(r"[^_]*_\{([1-9]|[a-su-z])\}", other) and not r.is_taken(other) for other in kin)
    if not is_plain or (name.base, 1) in (*context.families, *context.defined_families):
        return None
    places = subscripts(r, name.subscript)
    if places and name.subscript.inner[0].kind == "NAME" and name.subscript.inner[0].text not in "ij":
        r.doubts[name.text] = ""
    return places[0] if places else None


def is_barred_name(r: Resolver, node: Node) -> bool:
    """Bars round a capital that has no other use are part of a name, such as the size of a set."""
    name = barred_name(node)
    if name is None or name in r.context.values or (name in r.usage.sizes and not r.is_taken(name[1:-1])):
        return name is not None
    inner, written = name[1:-1], name_of(node.children[0]) if node.children[0].kind == "NAME" else None
    if written is None or (written.subscript and any(r.is_index(lexeme.text) for lexeme in written.subscript.inner)):
        return False
    is_value = r.is_taken(inner) or inner in r.usage.bare or node.children[0].text in IDENTITIES
    return is_capital(inner) and not is_value and not (written.labels and r.is_taken(node.children[0].text))


def lookup(r: Resolver, script: Lexeme) -> Draft | None:
    """The known value that a script starts with."""
    try:
        first = tree_of(script.inner).factors[0]
    except Unread:
        return None
    if first.kind != "NAME":
        return None
    name = name_of(first)
    shape = r.context.families.get((name.base, 1)) if name.subscript else None
    return r.context.values.get(name.text) or (known(t.symbol(name.text, shape)) if shape else None)


def bold(lexeme: Lexeme) -> Lexeme:
    return lexeme._replace(kind="NAME", text=rf"\mathbf{{{lexeme.text}}}")


def size(r: Resolver, node: Node) -> t.Size:
    if node.kind == "NUMBER" and node.text.isdigit() and int(node.text) and not node.scripts:
        return int(node.text)
    name = value_name(node)
    if name is None or name in r.bound:
        raise unread(node.lexeme, "a size is one name or a positive integer")
    return name


def _size_of_script(r: Resolver, script: Lexeme) -> t.Size:
    found, *others = sizes_in(script)
    if others not in ([], [found]) or not r.bound.keys().isdisjoint(names(found)):
        raise unread(script, "one size is expected here")
    for name in names(found):
        if name in r.context.values and r.context.term(name) is not t.dimension(name):
            raise unread(script, rf"{name} is a size here, and is declared otherwise: give `{name} \in \mathbb{{N}}`")
    return found


def _may_be_size(r: Resolver, subscript: Lexeme | None) -> bool:
    """I_n is an identity, and I_1 and I_A are names of their own."""
    if subscript is None:
        return True
    first = subscript.inner[0]
    if first.kind == "NUMBER":
        return spell(subscript.inner) not in ("0", "1")
    return first.text == "|" or (
        not r.is_index(first.text) and (core(first.text) in SIZE_LETTERS or _is_dimension(r, first.text))
    )


def _identity(r: Resolver, node: Node, name: Name) -> Draft:
    return Draft("identity", data=name.subscript and _size_of_script(r, name.subscript), place=node.lexeme)


def _ones(r: Resolver, name: Name) -> Draft:
    try:
        rows = _size_of_script(r, name.subscript) if name.subscript else None
    except Unread:  # an indicator, such as 1_{x > 0}
        text, varying = template(r, name.subscript)
        return Draft("apply", *varying, data=Value(Template(r"\mathbf{1}" + text), name.text, t.SCALAR))
    return Draft("apply", data=Value(name.text, name.text, (rows, 1) if rows else "free", meaning=entries.ONES))


def _euler(r: Resolver, node: Node, name: Name) -> Draft:
    if name.rest and name.rest[0].kind == "SUP" and name.rest[0].inner[-1].text not in TRANSPOSES:
        return r.raised(Draft("exp", r.script(name.rest[0]), place=node.lexeme), name.rest[1:])
    if name.text == "e" and len(r.usage.mentioned) > 1:
        r.doubts["e"] = r"e := \exp(1)"
    return r.raised(Draft("exp", known(t.ONE)), name.rest)


def template(r: Resolver, *scripts: Lexeme | None) -> tuple[str, list[Draft]]:
    """Scripts as LaTeX with a hole for each variable in them, and those variables."""
    varying: list[Draft] = []
    return spell([_blanked(r, script, varying) for script in scripts if script]), varying


def of_a_function(r: Resolver, node: Node, name: Name) -> tuple[str, list[Draft]] | None:
    """Beside fₜ, where t is an index, fₜ₊₁ and f₁ are members of the same family."""
    if not (name.subscript and _is_family(r, node.text)) or name.labels or name.rest or r.context.knows(name.text):
        return None
    places = subscripts(r, name.subscript, name.base)
    return (f"_{{{HOLE}}}", places) if places and len(places) == 1 else None


def _is_family(r: Resolver, name: str) -> bool:
    return any(base == name and r.is_index(letter) for base, letter in r.usage.subscripted)


def _blanked(r: Resolver, lexeme: Lexeme, varying: list[Draft]) -> Lexeme:
    if lexeme.kind == "NAME" and (lexeme.text in r.bound or r.is_index(lexeme.text)):
        varying.append(r.bound.get(lexeme.text) or known(t.index(lexeme.text)))
        return lexeme._replace(text=HOLE)
    return lexeme._replace(inner=tuple([_blanked(r, one, varying) for one in lexeme.inner])) if lexeme.inner else lexeme


def entry(r: Resolver, whole: Draft, subscript: Lexeme, key: str, letter: str = "") -> Draft:
    """Something that is picked out of a vector or a matrix: an entry, a row or a column, or something unknown."""
    line = entries.sliced(subscript) if whole.op == "term" and 1 not in whole.data.shape else None
    if line and (place := subscripts(r, line[1])):
        return entries.line_of(whole.data, line[0], place[0])
    names = [lexeme.text for lexeme in subscript.inner if lexeme.kind == "NAME"]
    free = [name for name in names if name in _PLACES and not r.is_taken(name) and name not in r.usage.sizes]
    if free and (not letter or len(names) == 2) and not all(map(r.is_index, free)):  # as in A_{kl} and (Ax)_k
        with r.binding({name: known(t.index(name)) for name in free}):
            return entry(r, whole, subscript, key, letter)
    text, varying = template(r, subscript)
    name = f"{{{HOLE}}}{text}" if letter else rf"\left({HOLE}\right){text}"
    is_general = len(varying) < 2 and (not letter or is_capital(letter))
    opaque = Draft("apply", whole, *varying, data=Value(Template(name), key, is_general=is_general), place=subscript)
    sizes = set(map(str, whole.data.shape)) - {"1"} if whole.op == "term" else set()
    if letter and any({last} != sizes for last in r.context.ends(letter)):
        return opaque  # a hypothesis on some of the entries must not be taken for one on all
    return entries.with_places(r, opaque, whole, subscripts(r, subscript), subscript)


def subscripts(r: Resolver, subscript: Lexeme, base: str = "") -> list[Draft] | None:
    """The integers that a subscript lists, as in x_{i,j+1} or x_{ij}, if it is such a list."""
    letters = [lexeme.text for lexeme in subscript.inner if lexeme.kind == "NAME"]
    if not all(r.is_index(letter) or _is_dimension(r, letter) for letter in letters):
        return None
    try:
        node = tree_of(subscript.inner)
        if node.is_group("(", "[") and len(node.children[0].members) == 1:  # as the order statistic X₍ᵢ₎ has
            return None
        is_glued = node.kind == "run" and all(factor.kind in ("NAME", "NUMBER") for factor in node.children)
        is_glued = is_glued and not _is_multiple(r, node, base)
        with r.binding({letter: known(t.index(letter)) for letter in letters if r.is_index(letter)}):
            drafts = [r.expression(member) for member in (node.children if is_glued else node.members)]
    except Unread:
        return None
    is_whole = all(
        t.is_integer(part.data) if part.op == "term" else part.op in ("add", "neg", "mul", "zero")
        for part in parts(*drafts)
    )
    return drafts if is_whole else None


def _is_multiple(r: Resolver, subscript: Node, base: str) -> bool:
    """x_{2i} is member 2·i of a family with one subscript, and entry (2, i) of one with two."""
    if len(subscript.children) != 2 or subscript.children[0].kind != "NUMBER" or subscript.text in ("0", "1"):
        return False
    counts = {count for name, count in (*r.context.families, *r.context.defined_families) if name == base}
    counts = counts or {count for name, count in r.usage.listed if name == base}
    if len(counts) > 1 or (counts == {2} and (base, 2) not in r.context.families):
        raise Unread(f"a subscript of {base} is a product or a pair")
    return counts == {1}


def _is_dimension(r: Resolver, name: str) -> bool:
    term = r.context.term(name)
    return term.op == "dimension" if term else name in r.usage.sizes and name not in r.context.values


def _member(r: Resolver, node: Node, name: Name) -> Draft | None:
    """A name with scripts that is not simply a symbol of its own."""
    context = r.context
    text, varying = template(r, name.subscript, *name.labels)
    is_bound = any(lexeme.text in r.bound for s in (name.subscript, *name.labels) if s for lexeme in s.inner)
    has_plain_labels = HOLE not in template(r, *name.labels)[0]
    places = subscripts(r, name.subscript, name.base) if name.subscript and has_plain_labels else None
    family = (name.base, len(places or ()))
    if places and (varying or family in context.families or family in context.defined_families):
        _require_range(r, name)
    if places and family in context.defined_families:
        indices, body = context.defined_families[family]
        return Draft(MEMBER, body, *places, data=(name.text, indices), place=node.lexeme)
    if places and family in context.families:
        if name.base in context.constrained and not _counts_from_one(r, name.subscript):
            r.doubts[f"the members of {name.base} below 1"] = ""
        if name.text in context.values and name.text not in context.defined and not varying:
            r.doubts[f"that {name.text} is a member of its family"] = ""
        return Draft("item", *places, data=Value(name.base, name.base, context.families[family]))
    if name.text in context.values and not is_bound:
        return None
    whole = None if name.base in r.usage.iterates else r.bound.get(name.base) or context.values.get(name.base)
    whole = None if name.subscript and spell(name.subscript.inner) in _STARS else whole
    is_timed = not varying and not _TIMES.isdisjoint(subscript_letters(name.text))
    has_sibling = is_timed and any(f"{name.base}_{{{time}}}" in context.values for time in _TIMES)
    is_iterate = is_timed and name.base not in r.bound and (has_sibling or not r.in_hypotheses)
    if name.subscript and whole and not is_iterate and not (whole.op == "term" and whole.data.shape == t.SCALAR):
        _require_range(r, name)
        return entry(r, whole, name.subscript, name.base + text, name.base)
    if [label.kind for label in name.labels] == ["PRIME"] and name.text not in r.usage.called:
        plain = context.term(name_of(node.without(*name.labels)).text)
        if plain and plain.shape != t.SCALAR:
            raise unread(node.lexeme, rf"{name.text} is a transpose or another name: write `^\top`, or declare it")
    if places and _is_family(r, name.base):
        _require_range(r, name)
        key = name.base + "_{" + ",".join("ijkl"[: len(places)]) + "}"
        member = Draft(
            "item", *places, data=Value(name.base, key, is_general=is_capital(name.base) and len(places) < 2)
        )
    elif iterate := _iterate(r, node, name):
        member = iterate
    elif varying:
        key = Template(node.text + text)
        value = Value(key, key, is_general=is_capital(core(node.text)))
        member = Draft("apply", *varying, data=value, place=node.lexeme)
    else:
        return None
    # Where a formula holds an undeclared x as well, x_i may be its entry.
    if (
        name.subscript
        and name.base in r.usage.bare - r.usage.iterates
        and not (whole or r.in_hypotheses or context.knows(name.base))
    ):
        return entries.with_places(r, member, r.named_value(name.base, node.lexeme), places, name.subscript)
    return member


def _iterate(r: Resolver, node: Node, name: Name) -> Draft | None:
    """x^{(t)}, x^{(t+1)} and x^{(0)} are values of one function, where t is an index."""
    counts = [label for label in name.labels if label.kind == "SUP"]
    if len(counts) != 1 or not any(base == node.text and r.is_index(letter) for base, letter in r.usage.counted):
        return None
    opener, *inside, closer = counts[0].inner
    places = subscripts(r, counts[0]._replace(inner=tuple(inside))) if inside else None
    if not places or len(places) > 1:
        return None
    text, varying = template(r, name.subscript, *(label for label in name.labels if label is not counts[0]))
    key = Template(f"{node.text}{text}^{{{opener.text}{HOLE}{closer.text}}}")
    if "^" in text:
        return None
    return Draft(
        "apply", *varying, *places, data=Value(key, key, is_general=is_capital(core(node.text))), place=node.lexeme
    )


def _defined_member(builder: Builder, draft: Draft, body: Term, *places: Term) -> Term:
    name, indices = draft.data
    return t.named(name, t.substitute(body, dict(zip(indices, places, strict=True))))


MEMBER = Construct(_defined_member)  # (body, *subscripts)


def _counts_from_one(r: Resolver, subscript: Lexeme | None) -> bool:
    """A hypothesis with a free index is for 1, 2, 3, ..., though its author may have meant x_0 too."""
    starts = [r.limits.get(lexeme.text, (lexeme.text,))[0] for lexeme in subscript.inner] if subscript else []
    return not any(start == "0" or "-" in start for start in starts)


def _require_range(r: Resolver, name: Name) -> None:
    """A hypothesis for i = 1, ..., n is used as if for every i, so no member outside that range may be named."""
    if name.subscript is None:
        return
    text = spell(name.subscript.inner)
    for last in r.context.ends(name.base):
        is_inside = r.limits[text] == ("1", last) if text in r.limits else text in ("1", last) or r.is_index(text)
        is_inside |= text.isdigit() and text != "0" and (not last.isdigit() or int(text[:9]) <= int(last[:9]))
        if not is_inside:
            cause = f"a hypothesis that bears on {name.base} is for 1, ..., {last}, and this may lie outside"
            raise unread(name.subscript, cause)
