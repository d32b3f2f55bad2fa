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
        (r"Suppose for contradiction that $$a^2 < 0$$ Then $$a^2 + 1 < 1$$", REALS, "assumed open"),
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


NOISE = [r"f, \epsilon \in \mathbb{R}", "k, s > 0", r"\epsilon \sim \mathcal{N}(0, s^2)"]
STEPS = [r"a, b, \epsilon_t, \epsilon_{t-1} \in \mathbb{R}", r"\epsilon_t \sim \mathcal{N}(0, 1)"]


@pytest.mark.parametrize(
    ("text", "given"),
    [
        (r"$$p(f) = \mathcal{N}(f \mid 0, k)$$ Then $$\mathrm{Var}(f + \epsilon) = k + s^2$$", NOISE),
        (r"$$p(f) = \mathcal{N}(f \mid 0, k)$$ Then $$\mathrm{Var}(f + \epsilon) = s^2$$", NOISE),
        (r"The signal has $\mathrm{Var}(f) = k$. Then $$\mathrm{Var}(f + \epsilon) = s^2$$", NOISE),
        (r"$$\mathrm{Var}(f) = k$$", NOISE),
        (r"Now $$\epsilon \sim \mathcal{N}(k, 1)$$ so $$\mathbb{E}[\epsilon] = k$$", NOISE),
        (r"Now $$\epsilon \sim \mathcal{N}(k, 1)$$ so $$\mathbb{E}[\epsilon] = 0$$", NOISE),
        (r"$$\mathrm{Var}(a \epsilon_{t-1} + b \epsilon_t) = b^2$$", STEPS),
        (r"$$\mathrm{Var}(a \epsilon_{t-1} + b \epsilon_t) = a^2 + b^2$$", STEPS),
        (r"$$\beta_{t-1} > 0$$", [r"\beta_t \in (0, 1)", r"\beta_{t-1} \in \mathbb{R}"]),
        (r"$$\pi = \frac12$$ so that $$\pi (1 - \pi) = \frac14$$", []),
        (r"Let $\pi$ be the policy. $$\nabla_\theta \log \pi = 0$$", []),
        (r"Let $e$ be the residual. $$\frac{\partial}{\partial w} e^2 = 0$$", []),
        (r"$$\log|s^2 I| = n \log s^2$$", ["s > 0", r"n \in \mathbb{N}", r"x_i \in \mathbb{R}^d"]),
        ("$$e^5 = 148$$", []),
        ("Adding up, we arrive at $$1 < 0$$ which is a contradiction.", []),
    ],
)
def test_a_row_that_may_mean_something_else_is_open(text, given):
    assert statuses(text, given).split()[-1] == "open"


@pytest.mark.parametrize(
    ("text", "given", "status"),
    [
        (r"As $$\epsilon \sim \mathcal{N}(0, s^2)$$ we have $$\mathrm{Var}(k \epsilon) = k^2 s^2$$", NOISE, "proved"),
        (r"$$\mathrm{Var}(\epsilon) = s$$", NOISE, "refuted"),
        (r"$$\mathbb{E}[\epsilon - k]^2 = k^2$$", NOISE, "unread"),
        (r"Here $e$ is the base of the logarithm. $$\log e = 1$$", [], "proved"),
    ],
)
def test_a_row_with_one_meaning_keeps_its_verdict(text, given, status):
    assert statuses(text, given).split()[-1] == status
