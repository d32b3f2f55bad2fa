"""A row is changed in a notebook, and its cell is run again."""

import pytest

START = """
from symbound import Derivation
from symbound.notation import Eq, scalar
a, paper = scalar("a"), Derivation()
"""
WRONG, RIGHT = "row = paper.step(Eq(a + a, 3 * a), label=1)", "row = paper.step(Eq(a + a, 2 * a), label=1)"


@pytest.fixture(scope="module")
def passes():
    """Runs cells as JupyterLab does, and says whether `require()` then passes."""
    manager, client = pytest.importorskip("jupyter_client.manager").start_new_kernel()

    def run(cell, code):
        request = client.session.msg(
            "execute_request", {"code": code, "silent": False, "stop_on_error": False}, metadata={"cellId": cell}
        )
        client.shell_channel.send(request)
        while (reply := client.get_shell_msg(timeout=300))["parent_header"]["msg_id"] != request["msg_id"]:
            pass
        return reply["content"].get("ename")

    def passes(*cells):
        assert not any(run(cell, code) for cell, code in (("start", START), *cells))
        error = run("end", "paper.require()")
        assert error in (None, "NotProved")
        return not error

    yield passes
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_the_last_run_of_a_cell_counts(passes):
    assert passes(("row", WRONG), ("row", RIGHT))
    assert not passes(("row", RIGHT), ("row", WRONG))


def test_nothing_else_hides_a_false_step(passes):
    assert not passes(("one", WRONG), ("other", RIGHT))
    assert not passes(("both", f"{WRONG}\n{RIGHT}"))
    assert not passes((None, WRONG), (None, RIGHT))


def test_a_later_step_rests_on_the_old_row_until_it_is_run_again(passes):
    later = "next", "paper.step(2 * row)"
    assert not passes(("row", WRONG), later, ("row", RIGHT))
    assert passes(("row", WRONG), later, ("row", RIGHT), later)


def test_a_hypothesis_that_was_changed_is_gone(passes):
    assert not passes(("given", "paper.assume(a > 1)"), ("given", "paper.assume(a > 0)"), ("row", "paper.step(a > 1)"))
