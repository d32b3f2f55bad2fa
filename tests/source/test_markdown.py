"""The formulas of Markdown in its dialects."""

import re
from pathlib import Path

import pytest

from symbound import InputError
from symbound.source.blocks import Boundary, Heading, Math
from symbound.source.files import EXTENSIONS


@pytest.mark.parametrize(
    "text",
    [
        "$$a = b$$",
        "Thus\n$$\na\n=\nb\n$$\nholds.",
        "$$\n\n    a = b\n\n$$",
        "\\[ a = b \\]",
        "\\\\[ a = b \\\\]",
        "```math\na = b\n```",
        "```{math}\n:label: e\n\na = b\n```",
        "```{math}\n---\nlabel: e\n---\na = b\n```",
        "```{math} a = b\n```",
        ":::{math}\n:label: e\na = b\n:::",
        "```{note}\n$$a = b$$\n```",
        "````{prf:proof}\n:class: x\n```{math}\na = b\n```\n```python\n$$c$$\n```\n````",
        "::::{tab-set}\n:::{tab-item} One\n$$a = b$$\n:::\n::::",
        "::: {#thm-x}\n$$a = b$$ {#eq-x}\n:::",
        "```{theorem, name='x'}\n$$a = b$$\n```",
        "```{=latex}\n\\[ a = b \\]\n```",
        "1. First line\nwrapped here\n\n    $$a = b$$",
        "- One\n  - Two\n\n    ```math\n    a = b\n    ```",
        "> So\n> $$\n> a\n> = b\n> $$",
        "> ```math\n> a\n> = b\n> ```",
        "!!! note\n\n    $$a = b$$",
        "Term\n:   Words\n\n    $$a = b$$",
        "[^1]: Words\n\n    $$a = b$$",
        "<details>\n<summary>Proof</summary>\n\n    $$a = b$$\n</details>",
        '<script type="math/tex; mode=display">a = b</script>',
        "{% raw %}\n$$ a = b $$\n{% endraw %}",
        "It costs $5.\n$$a = b$$",
        "From $5 to $10, or US$ 7: $$a = b$$",
        "$\\newcommand{\\m}{a}$\n\n$$\\m = b$$",
        "\\newcommand{\\m}{a}\n\\DeclareMathOperator{\\f}{f}\n\n$$\\m = b$$",
        "---\ntitle: T\nheader-includes:\n  - \\newcommand{\\m}{a}\n---\n$$\\m = b$$",
        "---\nmath:\n  '\\m': '#1'\n---\n$$\\m{a} = b$$",
        "Words\n\n    $$c = d$$\n\n`$$c$$` <code>$$c$$</code> <!-- $$c$$ --> \\$\\$c\\$\\$\n\n$$a = b$$",
        "~~~\n```\n$$c$$\n~~~\n```{r}\nx$a$b\n```\n```latex\n$$c$$\n```\n$$a = b$$",
        "{% comment %} $$c$$ {% endcomment %} $$a = b$$",
    ],
)
def test_one_display(printed, text):
    assert printed(text, "main.md").replace("$$ ", "") == "a=b"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("$$\na\n+ b\n- c\n> d\n$$\n\n    $$e$$", "a+b-c>d"),
        ("> $$\n> a\n> > b\n> $$", "a>b"),
        ("```{math}\na = b\n\nc = d\n```", "a=b c=d"),
        ("```math\na = b\n\n+ c\n```", "a=b+c"),
        ("Let $`m = a`$, {math}`n`, \\(p\\), \\\\(q\\\\) and $ r $.", "$m=a$ $n$ $p$ $q$ $r$"),
        ("Take a step size $$a > 0$$ and run.", "$a>0$"),
        ("Then $$a + b = c$$ holds.", "a+b=c"),
        ("---\nlayout: post\n---\nThen $$a + b = c$$ holds.\n\n$$d = e$$", "$a+b=c$ d=e"),
        ("$$ 2\\\\,a = b $$", "maybe:2\\,a=b"),
        ("\\\\[ \\\\{a\\\\} \\\\\\\\ b \\\\]", "\\{a\\}\\\\b"),
        ("$$ a\\_1 &lt; b^\\* \\\\_2 $$", "a_1<b^*\\\\_2"),
        ("\\begin{equation} a (\\#eq:one) \\end{equation}", "\\begin{equation}a\\label{eq:one}\\end{equation}"),
        ("$\\require{physics}$ $$\\qty{a}$$", "$$ \\left\\{a\\right\\}"),
        ("$$ a = b\n\nNext come words.\n\n$$c$$", "FAULT c"),
        ("```\n$$a$$", "UNFOLLOWED"),
        ("```{unheard}\n$$a$$\n```", "UNFOLLOWED"),
        ("```{eval-rst}\n.. math:: a\n```", "UNFOLLOWED"),
        ("```{r child='b.Rmd'}\n```", "UNFOLLOWED"),
        ("{{< include _b.qmd >}}\n\n```{include} _b.qmd\n```\n{{< include absent.qmd >}}", "b b FAULT"),
    ],
)
def test_dialects(printed, text, shown):
    assert printed(text, "main.md", {"_b.qmd": "$$b$$"}) == shown


def test_a_file_that_includes_itself_is_refused(read):
    with pytest.raises(InputError, match=r"main\.qmd:1: include loop"):
        read("{{< include main.qmd >}}", "main.qmd")


def test_places_labels_headings_and_blocks(read):
    text = "Title\n=====\n\n::: {#lem-x}\n> - ```{math}\n>   :label: one\n>   a &lt; b\n>   ```\n:::\n## Proof {#p}"
    blocks = read(text, "main.md").blocks
    (math,) = (block for block in blocks if isinstance(block, Math))
    assert math.label == "one"
    assert [(token.place.line, token.place.column) for token in math.tokens if token.text in "ab"] == [(7, 5), (7, 12)]
    others = [block for block in blocks if isinstance(block, Boundary | Heading)]
    assert others == [Heading("Title"), Boundary("lemma", True), Boundary("lemma", False), Heading("Proof")]


def test_the_hook_covers_each_extension():
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    pattern = re.search(r"files: (.*)", hooks)[1]
    assert all(re.search(pattern, f"a{extension}") for extension in (*EXTENSIONS, ".Rmd"))
    assert not re.search(pattern, "a.py")
