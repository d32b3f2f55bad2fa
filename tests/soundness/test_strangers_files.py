"""`symbound replay` on files that no search wrote: it ends, and what it prints is what it checked."""

import json
import re
from fractions import Fraction
from functools import reduce

import pytest

from symbound.certificates import FORMAT, KIND, replaying, storage
from symbound.cli import main
from symbound.kernel import replay
from symbound.kernel import terms as t
from symbound.kernel.replay import ProofStep
from symbound.kernel.terms import ONE, TWO, ZERO, Fact

x, y, n, i, k = t.symbol("x"), t.symbol("y"), t.dimension("n"), t.index("i"), t.index("k")
A = t.symbol("A", ("d", "d"))


def proof(goal, *steps, given=(), needs=(), name="p"):
    """A hypothesis is a fact, or a fact with its name and kind."""
    return name, goal, [(h, "h", "hypothesis") if isinstance(h, Fact) else h for h in given], needs, steps


def step(rule, *terms, by=()):
    return ProofStep(rule, terms, by)


def by_algebra(left, right, **more):
    return proof(Fact("=", left, right), step("algebra", left, right, t.zero(left.shape)), **more)


def assumed(fact, **more):
    return proof(fact, given=[fact], **more)


def grown(grow, times, start):
    return reduce(lambda part, _: grow(part), range(times), start)


def written(path, proofs):
    rows, known = [], {}

    def row(root):
        stack = [root]
        while stack:
            if waiting := [arg for arg in stack[-1].args if arg not in known]:
                stack += waiting
            elif (term := stack.pop()) not in known:
                known[term] = len(rows)
                data = f"{term.data.numerator:#x}/{term.data.denominator:#x}" if term.op == "number" else term.data
                rows.append([term.op, [known[arg] for arg in term.args], data, term.shape])
        return known[root]

    def fact(fact):
        return [fact.relation, row(fact.left), row(fact.right)]

    entries = [
        {
            "name": name,
            "file": "p.tex",
            "goal": fact(goal),
            "hypotheses": [{"name": label, "kind": kind, "fact": fact(h)} for h, label, kind in given],
            "needs": list(map(fact, needs)),
            "steps": [[rule, list(map(row, terms)), by] for rule, terms, by in steps],
        }
        for name, goal, given, needs, steps in proofs
    ]
    path.write_text(json.dumps({"kind": KIND, "format": FORMAT, "terms": rows, "proofs": entries}))
    return str(path)


@pytest.fixture
def run(tmp_path, capsys):
    def run(*proofs):
        code = main(["replay", written(tmp_path / "proofs.json", proofs)])
        out, err = capsys.readouterr()
        assert "internal error" not in err
        return code, out + err

    return run


def last_proof(out):
    return [" ".join(line.split()) for line in re.split(r"^\S.*p\.tex$", out, flags=re.M)[-1].splitlines()[1:-2]]


def test_a_need_with_a_free_index_proves_nothing(run):
    gap = t.sub(i, ONE)
    claim = Fact("=", t.div(ONE, gap), t.number(5))
    steps = [
        *(step("rename", i, ONE, by=(0,)), step("constant", ZERO), step("pos_of_invertible", ZERO, by=(2, 1))),
        step("eq_zero_of_gram", t.sub(*claim[1:]), ZERO, by=(2, 3)),
    ]
    code, out = run(proof(claim, *steps, needs=[t.sign("!=", gap)]))
    assert code == 1 and "a need has a free index" in out
    code, out = run(proof(claim, *steps, given=[t.sign("!=", gap)]))
    assert code == 0 and "given i − 1 ≠ 0, for each i ∈ {1, 2, …} [h]" in last_proof(out)


def summed(body, variable=i):
    series = t.total(body, variable, ONE, n)
    return proof(Fact("=", series, t.mul(n, body)), step("linearity", series))


def constant_in(variable, body):
    rate = t.diff(body, variable, x)
    return proof(Fact("=", rate, ZERO), step("differentiate", rate))


def twice(term):
    return by_algebra(t.add(term, term), t.mul(TWO, term))


H1, H2 = t.named("H", ONE), t.named("H", TWO)
SHOWN = {
    "scalars that look like matrices": (
        by_algebra(t.mul(t.symbol("A"), t.symbol("B")), t.mul(t.symbol("B"), t.symbol("A"))),
        ["A B = B A", "for all A, B ∈ ℝ"],
    ),
    "one name with two shapes": (
        by_algebra(t.mul(t.symbol("A"), A), t.mul(A, t.symbol("A"))),
        ["A “A#2” = “A#2” A", "for all A ∈ ℝ; “A#2” ∈ ℝ^(d×d); d ∈ {1, 2, …}"],
    ),
    "a dimension called 0": (
        proof(Fact(">=", t.dimension("0"), ONE), step("counting", t.dimension("0"))),
        ["“0” ≥ 1", "for all “0” ∈ {1, 2, …}"],
    ),
    "a size called 2": (
        by_algebra(t.trace(t.identity("2")), t.dimension("2")),
        ["tr(I_(“2”)) = “2”", "for all “2” ∈ {1, 2, …}"],
    ),
    "a formula as a name": (twice(t.symbol("a+b")), ["“a+b” + “a+b” = 2 “a+b”"]),
    "a quote in a name": (twice(t.symbol("”")), ["“<U+201D>” + “<U+201D>” = 2 “<U+201D>”"]),
    "a constant as a name": (by_algebra(t.named(r"\pi", TWO), TWO), ["“π” = 2", "where “π” := 2"]),
    "a function as a name": (by_algebra(t.named(r"\log", ONE, ONE), ONE), ["“log”(1) = 1", "where “log”(1) := 1"]),
    "a name with two meanings": (
        by_algebra(t.add(H1, ONE), H2),
        ["H + 1 = “H#2”", "where “H#2” := 2", "where H := 1"],
    ),
    "a name that is also a letter": (by_algebra(t.named("x", t.neg(x)), t.neg(x)), ["“x#2” = −x"]),
    "a bound twin": (constant_in(t.make("generic", (), "x"), x), ["∂x/∂“x#2”|_(“x#2” = x) = 0"]),
    "a Cyrillic twin": (constant_in(x, t.symbol("х")), ["∂“<U+0445>”/∂x = 0"]),
    "another spelling": (constant_in(x, t.symbol(r"\mathit{x}")), ["∂x/∂“x#2” = 0"]),
    "a power as a name": (constant_in(x, t.symbol("x^{2}")), ["∂“x²”/∂x = 0"]),
    "a subscript that does not move": (summed(t.symbol("x_{i}")), ["∑ᵢ₌₁ⁿ “xᵢ” = n “xᵢ”"]),
    "a template that shows its operand alone": (twice(t.apply("□", (x, y))), ["“⋅”(x, y) + “⋅”(x, y) = 2 “⋅”(x, y)"]),
    "a name that hides a bound variable": (
        by_algebra(*[t.total(t.named("c", i), i, ONE, n)] * 2),
        ["∑ᵢ₌₁ⁿ c(i) = ∑ᵢ₌₁ⁿ c(i)", "for all n ∈ {1, 2, …}", "where c(i) := i"],
    ),
    "a zero that is a matrix": (by_algebra(t.trace(t.zero((2, 2))), ZERO), ["tr(0_(2 × 2)) = 0"]),
    "a hypothesis that is called a definition": (
        proof(Fact("=", ZERO, ONE), given=[(Fact("=", ZERO, ONE), "one", "definition")]),
        ["0 = 1", "given 0 = 1 [definition: one]"],
    ),
}


@pytest.mark.parametrize("case", SHOWN)
def test_a_statement_is_shown_as_what_it_is(run, case):
    certificate, lines = SHOWN[case]
    code, out = run(certificate)
    assert code == 0 and last_proof(out)[: len(lines)] == lines


def test_a_meaning_is_told_with_every_proof(run):
    assert "where H := 1" in last_proof(run(by_algebra(H1, ONE), by_algebra(H1, ONE))[1])


def test_a_lemma_passes_on_its_hypotheses_under_its_true_name(run):
    absurd, doubled = Fact("=", ZERO, ONE), Fact("=", ZERO, TWO)
    twofold = step("algebra", ZERO, TWO, t.mul(TWO, replay.hole(0, t.SCALAR)), by=(0,))
    code, out = run(
        assumed(absurd, name="lemma"),
        proof(doubled, twofold, given=[(absurd, "lemma", "step")], name="corollary"),
        proof(doubled, given=[(doubled, "Euclid", "step")]),
    )
    assert code == 0 and last_proof(out) == ["0 = 2", "from 0 = 2 [corollary]", "given 0 = 1 [for an earlier step; h]"]


def value_of(lines):
    """The left side of a statement in sums and products of numbers, worked out from what was printed."""
    values = {}

    def value(text):
        text = re.sub(r"⟨\d+⟩", lambda label: f"({values[label[0]]})", text)
        return eval(text.replace("·", "*"))

    for line in reversed(lines[1:]):
        label, text = re.fullmatch(r"where (⟨\d+⟩) stands for (.*)", line).groups()
        values[label] = hex(int(text[:-4], 16)) if text.endswith("/0x1") else value(text)
    return value(lines[0].removesuffix(" ≥ 1"))


LONG = {
    "shared": (lambda: grown(lambda part: t.add(part, part), 60, ONE), 2**60),
    "deep": (lambda: grown(lambda part: t.add(part, TWO), 150, ONE), 301),
    "wide": (lambda: t.add(*map(t.number, range(1, 6001))), 3000 * 6001),
    "a long number": (lambda: t.add(t.number(7**6000), ONE), 7**6000 + 1),
}


@pytest.mark.parametrize("case", LONG)
def test_a_long_statement_is_shown_whole(run, case):
    make, value = LONG[case]
    code, out = run(proof(Fact(">=", term := make(), ONE), step("counting", term)))
    assert code == 0 and len(out) < 100_000 and value_of(last_proof(out)) == value


def law(name, binder, *supplied):
    return [proof(Fact("=", x, x), step(name, binder, *supplied))]


def itself(term):
    return [by_algebra(term, t.mul(ONE, term))]


def letters(count):
    return [t.symbol(f"a_{{{k}}}") for k in range(count)]


def doubled(start):
    return grown(lambda part: t.add(part, part), 60, start)


BIG = Fraction(3**30000, 2**40000 + 1)
EXPLOSIVE = {
    "quotients": lambda: itself(t.power(x, grown(lambda part: t.div(part, part), 60, TWO))),
    "squared digits": lambda: itself(t.power(x, grown(lambda part: t.div(part, t.div(ONE, part)), 60, TWO))),
    "linearity": lambda: law("linearity", t.total(doubled(i), i, ONE, n)),
    "a polynomial": lambda: law("stein", t.expect(x, x, ZERO, ONE), doubled(t.fresh(x)), ONE),
    "decay": lambda: law("converges", t.integral(doubled(t.exp(t.neg(x))), x, ZERO, t.INFINITY)),
    "nested sums": lambda: [
        assumed(t.sign(">", grown(lambda part: t.add(*(t.total(t.mul(part, j), j, i, i) for j in (i, k))), 40, i)))
    ],
    "nested derivatives": lambda: [
        assumed(t.sign(">", grown(lambda part: t.add(*(t.diff(part, x, t.mul(x, k)) for k in (x, y))), 40, x)))
    ],
    "long words": lambda: itself(t.mul(t.power(A, t.number(2**20)), t.power(A, t.number(2**20)))),
    "long coefficients": lambda: itself(t.power(t.add(*(t.mul(t.number(BIG), a) for a in letters(300))), TWO)),
    "many denominators": lambda: itself(t.add(*(t.inv(t.add(t.number(BIG), t.number(k))) for k in range(300)))),
    "long monomials": lambda: itself(t.power(t.mul(t.mul(*letters(1500)), t.add(*letters(1500))), TWO)),
    "one large form, often": lambda: itself(t.add(*[t.power(t.add(A, t.transpose(A)), t.number(14))] * 5000)),
    "many proofs": lambda: itself(t.power(t.add(A, t.transpose(A)), t.number(14))) * 500,
    "many operands": lambda: [assumed(t.sign(">", t.apply("f", (x,) * 6000)))],
}


@pytest.mark.parametrize("case", EXPLOSIVE)
def test_a_small_file_that_stands_for_vast_work_is_refused(run, case, monkeypatch):
    for module in (replay, replaying, storage):
        monkeypatch.setattr(module, "WORK", 300_000)
    code, out = run(*EXPLOSIVE[case]())
    assert code in (1, 2) and re.search("more work|too large to show", out)


def test_terms_that_take_long_to_build_are_refused(run, monkeypatch):
    monkeypatch.setattr(storage, "WORK", 0)
    code, out = run(assumed(t.sign(">", reduce(t.add, letters(1500)))))
    assert code == 2 and "more work to read" in out
