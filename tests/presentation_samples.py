"""Checked derivations built by hand, so that reports and exports are tested apart from the prover."""

from dataclasses import replace

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact
from symbound.steps import Checked, Step
from symbound.verdict import Counterexample, Premise, Repair, Status, Verdict

A, B = t.symbol("A", ("d", "d")), t.symbol("B", ("d", "d"))
x, a, b = t.symbol("x", ("d", 1)), t.symbol("a"), t.symbol("b")
COMMUTE = Fact("=", t.mul(A, B), t.mul(B, A))
WITNESS = Counterexample(
    {"d": "2", "A": [["0", "1"], ["0", "-2/3"]], r"\Sigma": [["1", "0"], ["0", "0"]]}, "1/2", "[0.693 +/- 2e-7]"
)
AWKWARD = [
    r"\input{/etc/hostname} \end{document} \def\x{\x}\x",
    "<script>document.title = 'ran'</script><img src=x onerror=alert(1)> &amp; </style> \"'",
    "100% of $x_1^2$ & #3 ~ {open [bracket] ^^41 ?` << --",
    "Größe Ångström łódź ő ç 中文 😀 Ω≤ℝ²ᵀ x̂ ½ ﬁ \u202e\x1b[2J\x00\udcff",
    "w" * 250,
    "[",
]


def step(name, status, claim=None, *, verdict=None, **details):
    details = {"file": "paper.py", "line": 7, "latex": ""} | details
    details["authored"] = details["file"] == "paper.py"
    fields = dict(verdict or {})
    if repair := fields.pop("repair", ""):
        fields["_find_repair"] = lambda: Repair(repair, claim)
    return Step(name, Verdict(Status(status), claim, **fields), **details)


def derivation():
    """A hypothesis, a cited result, a slip with its repair, a chain and three theorems."""
    first = Fact("=", t.trace(t.mul(A, B)), t.trace(t.mul(B, A)))
    second = Fact("=", first.right, t.trace(t.transpose(t.mul(B, A))))
    positive = Fact(">", t.det(A), t.ZERO)
    lemma = {"section": "Lemma 3"}
    steps = [
        step("A ≻ 0", "assumed", t.sign(">", A), kind="hypothesis", reason="The Hessian."),
        step("Folk theorem", "assumed", Fact("<=", a, b), kind="cited", verdict={"message": "Folklore, 1900"}),
        step("(7) as printed", "refuted", COMMUTE, equation="7", erratum=True, verdict={"counterexample": WITNESS}),
        step("(7) row 1", "proved", first, equation="7", repairs="(7) as printed", reason="Rotate.", **lemma),
        step("(7) row 2", "proved", second, equation="7", continues=True, **lemma),
        step("(8)", "proved", positive, equation="8", verdict={"uses": ("A ≻ 0",)}, **lemma),
        step("Lemma 3", "proved", positive, kind="theorem", equation="9", verdict={"uses": ("(8)",)}, **lemma),
        step("Rotation", "proved", first, kind="theorem", verdict={"uses": ("(7) row 1",)}, **lemma),
        step(
            "Theorem 4",
            "proved",
            Fact("<", a, t.add(b, t.det(A))),
            kind="theorem",
            section="Theorem 4",
            verdict={"uses": ("Lemma 3", "Folk theorem", "the Gaussian integral")},
        ),
    ]
    return Checked("A small paper", steps)


def document():
    """One step for each verdict."""
    given = Premise(t.sign(">", a), "a > 0")
    hint = {"suspicion": WITNESS, "suggested_givens": (r"A' \in \mathbb{R}^{d \times d}",), "residue": "A B - B A"}
    steps = [
        step("one", "proved", t.sign(">=", a), verdict={"uses": ("a > 0",), "premises": (given,)}),
        step("two", "refuted", COMMUTE, equation="eq:swap", verdict={"counterexample": WITNESS, "repair": "swap them"}),
        step("three", "conditional", Fact("=", t.div(a, a), t.ONE), verdict={"needs": ("a ≠ 0",)}),
        step("four", "malformed", Fact("=", t.mul(x, A), x), verdict={"message": "cannot multiply x by A"}),
        step("five", "open", COMMUTE, verdict=hint | {"inferred": (r"B \in \mathbb{R}^{d \times d}",)}),
        step("six", "unread", latex=r"\oint f", verdict={"message": r"unknown \oint", "warnings": ("mind this",)}),
    ]
    placed = [
        replace(one, file="notes.tex", authored=False, line=10 * n, source=f"row {n}") for n, one in enumerate(steps, 1)
    ]
    return Checked("notes.tex", placed, ["the hypotheses have no model"])


def awkward():
    """Each awkward text in every place where a user's text can stand."""
    steps = []
    for n, text in enumerate(AWKWARD):
        claim = Fact("=", t.power(t.symbol(text), t.TWO), t.apply(text + "□", (t.item(text, (t.index(text),)),)))
        witness = Counterexample({text: [[text, "1"]]}, text, "1")
        texts = dict.fromkeys(("message", "residue", "repair"), text)
        texts |= dict.fromkeys(("needs", "warnings", "inferred", "suggested_givens"), (text,))
        places = dict.fromkeys(("file", "latex", "equation", "section", "source", "reason"), text)
        steps += [
            step(text, "assumed", claim, kind="cited", verdict={"message": text}, **places),
            step(f"{n}{text}", "proved", claim, kind="theorem", verdict={"uses": (text,)}, **places),
            step(f"{text}{n}", "refuted", claim, erratum=True, verdict=texts | {"counterexample": witness}, **places),
            step(f"u{n}", "unread", **places),
            step(f"h{text}", "assumed", kind="hypothesis"),
        ]
    return Checked(" ".join(AWKWARD), steps, AWKWARD)


def long_rows():
    """Formulas wider than a page, in each place that has to break or shrink."""
    parts = [t.mul(t.number(n), t.trace(t.mul(A, t.inv(B))), t.symbol(rf"\alpha_{{{n}}}")) for n in range(2, 26)]
    wide, deep, doubled = t.add(*parts), a, a
    for _ in range(300):
        deep, doubled = t.div(t.ONE, t.add(b, deep)), t.add(t.mul(doubled, doubled), b)
    sides = [
        wide,
        t.sqrt(t.div(wide, b)),
        t.div(wide, wide),
        t.log(t.power(wide, t.TWO)),
        t.norm(t.mul(*[A, B] * 60)),
        t.power(a, t.add(*parts[:9])),
        t.number(10**150),
        t.apply("f", tuple(parts)),
        deep,
        doubled,
    ]
    big = Counterexample({"A": [["-123/457"] * 12] * 12}, "1" * 150, "0")
    steps = [step(f"({n})", "open", Fact("<=", b, side), equation=str(n)) for n, side in enumerate(sides)]
    steps += [
        step("left", "refuted", Fact("=", wide, sides[1]), reason="word " * 200, verdict={"counterexample": big}),
        step("Theorem 1", "open", Fact("=", sides[2], sides[1]), kind="theorem", equation="99"),
    ]
    return Checked("Long rows", steps)
