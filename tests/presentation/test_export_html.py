import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from presentation_samples import AWKWARD, awkward, derivation, document, long_rows

from symbound.derivation import bundled_paper
from symbound.export.page import html_page

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
FLAGS += " --disable-component-update --disable-sync --window-size=1200,900 --dump-dom"
PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)], box = (node) => node.getBoundingClientRect();
const unfolds = (details) => {
  const closed = box(details).height;
  details.querySelector("summary").click();
  return box(details).height > closed;
};
const nodes = all(".node rect").map(box);
const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
document.body.textContent = JSON.stringify({
  title: document.title,
  steps: all(".step").length,
  fractions: all("mfrac").map((f) => box(f.children[0]).top < box(f.children[1]).top),
  badges: Object.fromEntries(all(".step .badge").map((badge) => [badge.classList[1], badge.textContent])),
  witnesses: all(".witness:not([open])").map(unfolds),
  proofs: all(".proof").slice(0, 20).map(unfolds),
  dead: all("a").filter((a) => !document.getElementById(a.getAttribute("href").slice(1))).length,
  nodes: nodes.length,
  overlaps: nodes.filter((a) => nodes.some((b) => overlap(a, b))).length,
  foreign: all("script, img, iframe, object").length - 1 + performance.getEntriesByType("resource").length,
  spills: document.documentElement.scrollWidth > innerWidth,
  scrolls: all(".formula").filter((formula) => formula.scrollWidth > formula.clientWidth + 1).length,
});
</script>"""


def seen_in_browser(folder, page):
    """The page forbids scripts, so the probe runs in a copy without that policy."""
    if BROWSER is None:
        pytest.skip("Chromium is not installed")
    path = folder / "page.html"
    page = re.sub(r'<meta http-equiv="Content-Security-Policy".*', "", page).replace("</body>", PROBE + "</body>")
    path.write_text(page, encoding="utf-8")
    command = [BROWSER, *FLAGS.split(), f"--user-data-dir={folder / 'profile'}", path.as_uri()]
    command += ["--no-sandbox"] if os.name == "posix" and os.geteuid() == 0 else []
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search(r"<body>(\{.*\})", dom)[1]))


def test_the_paper_is_typeset_and_unfolds_in_a_browser(tmp_path):
    paper = bundled_paper()
    seen = seen_in_browser(tmp_path, html_page([paper]))
    assert seen["steps"] == len(paper.steps) and seen["nodes"] > 8
    for checks in seen["fractions"], seen["witnesses"], seen["proofs"]:
        assert checks and all(checks)
    assert [seen[fault] for fault in ("dead", "overlaps", "foreign", "spills", "scrolls")] == [0] * 5


def test_verdicts_differ_in_words_and_marks_and_a_users_markup_is_inert(tmp_path):
    seen = seen_in_browser(tmp_path, html_page([awkward(), document(), long_rows()]))
    assert AWKWARD[1] in seen["title"] and (seen["foreign"], seen["dead"], seen["spills"]) == (0, 0, False)
    assert len({badge[0] for badge in seen["badges"].values()}) == len(seen["badges"]) >= 9
    assert all(kind in badge for kind, badge in seen["badges"].items())


def test_the_page_refers_to_nothing_outside_itself():
    page = html_page([derivation(), document()])
    assert not re.search(r"https?:|@import|src=|url\((?!#)", page)
    assert all(target.startswith(("#", "data:")) for target in re.findall(r'href="([^"]*)"', page))


def test_the_graph_follows_the_uses_and_tells_what_a_proof_stands_on():
    svg = ElementTree.fromstring(re.search("<svg.*</svg>", html_page([derivation()]))[0])
    nodes = {group.findtext("title"): group for group in svg.iter("g")}
    assert {name: group[-1].text for name, group in nodes.items()} == {
        "A ≻ 0": "• assumed",
        "Folk theorem": "§ cited",
        "the Gaussian integral": "§ cited",
        "Lemma 3": "✓ proved on hypotheses",
        "Rotation": "✓ proved",
        "Theorem 4": "✓ proved on cited results",
    }

    def touching(x, y):
        for name, group in nodes.items():
            left, top, width, height = (float(group.find("rect").get(key)) for key in ("x", "y", "width", "height"))
            if left <= x <= left + width and top <= y <= top + height:
                return name

    curves = [list(map(float, re.findall(r"\d+", path.get("d")))) for path in svg.findall("path")]
    assert {(touching(*curve[:2]), touching(*curve[-2:])) for curve in curves} == {
        ("A ≻ 0", "Lemma 3"),
        ("Lemma 3", "Theorem 4"),
        ("Folk theorem", "Theorem 4"),
        ("the Gaussian integral", "Theorem 4"),
    }
