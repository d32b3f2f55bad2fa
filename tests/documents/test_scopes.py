"""Which rows define a name, and how long a definition lasts."""

import pytest

from symbound.documents import check_text

SGD = [r"w_t, g_t \in \mathbb{R}^d", r"\eta > 0"]
UPDATE = r"w_{t+1} = w_t - \eta g_t"
REALS = [r"a, x \in \mathbb{R}"]


def statuses(text, given):
    return " ".join(step.verdict.status for step in check_text(text, given).steps)


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        (
            rf"The step is $${UPDATE}$$ Summing, $$\sum_{{t=1}}^T (w_t - w_{{t+1}}) = w_1 - w_{{T+1}}$$",
            SGD,
            "open proved",
        ),
        (
            r"We have $$r_i = y_i - w x_i$$ and $$\sum_{i=1}^n r_i = \sum_{i=1}^n y_i - w \sum_{i=1}^n x_i$$",
            [r"x_i, y_i, r_i, w \in \mathbb{R}"],
            "open open",
        ),
        (r"Suppose for contradiction that $$a^2 < 0$$ Then $$a^2 + 1 < 1$$", REALS, "open open"),
    ],
)
def test_what_a_document_lays_down_raises_no_alarm(text, given, expected):
    assert statuses(text, given) == expected


@pytest.mark.parametrize(
    ("text", "given"),
    [
        (r"So $$w_{t+2} = w_t + \eta g_t$$ hence $$w_{t+2} - w_t = \eta g_t$$", [*SGD, UPDATE]),
        (r"$$\lambda_{\max}(A) = \mathrm{tr}(A)$$ so $$\lambda_{\max}(A) - \mathrm{tr}(A) = 0$$", [r"A \succ 0"]),
        (r"$$\operatorname{Var}(x) = -1$$ so $$\operatorname{Var}(x) < 0$$", REALS),
        (r"$$\mathbb{E}[x_i] = 2 a$$", [r"x_i, a \in \mathbb{R}", r"x_i \sim \mathcal{N}(a, 1)"]),
    ],
)
def test_a_claim_about_what_has_a_meaning_is_no_definition(text, given):
    assert not {"assumed", "proved"} & set(statuses(text, given).split())


@pytest.mark.parametrize(
    "anew",
    [
        r"Let $z \in \mathbb{R}$. Then",
        "For every real number $z$ we have",
        "Let $z$ be any number. Then",
        "\n# Another part\n<!-- symbound: given z \\in \\mathbb{R} -->\n",
    ],
)
def test_a_definition_ends_where_its_letter_is_introduced_anew(anew):
    *before, last = statuses(rf"Let $$z = a^2$$ Then $$z \geq 0$$ {anew} $$|z| = z$$", REALS).split()
    assert before == ["assumed", "proved"]
    assert last in ("open", "refuted")


@pytest.mark.parametrize("words", ["With $z$ as above,", r"For all $a \in \mathbb{R}$,", "Let $z$ be as before. Then"])
def test_a_definition_lasts_where_its_letter_is_only_mentioned(words):
    assert statuses(rf"Let $$z = a^2$$ {words} $$|z| = z$$", REALS) == "assumed proved"
