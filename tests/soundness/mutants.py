"""Copies of the kernel, each with one check taken out: a `require`, a `raise`, or a condition of being defined."""

import ast
import sys
from functools import cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import NamedTuple

from symbound import kernel
from symbound.kernel import budget, terms

FOLDER = Path(kernel.__file__).parent
FILES = {
    ".".join(path.relative_to(FOLDER).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(FOLDER.rglob("*.py"))
}
PACKAGE = "symbound.kernel_copy"
CHECKS = (
    "require",
    "constant_in",
    *(f"{owner}.check_{what}" for owner in ("self", "state") for what in ("defined", "follows")),
)


class Guard(NamedTuple):
    module: str
    line: int
    source: str

    def __str__(self):
        return f"{self.module}: {self.source[:70]}"


def _is_guard(node):
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    called = ast.unparse(node.value.func) if is_call else ""
    return isinstance(node, ast.Raise) or called in CHECKS or getattr(node, "states_a_domain", False)


def _parsed(module):
    tree = ast.parse(_source(module))
    for function in (node for node in tree.body if getattr(node, "name", "") == "_own"):
        for node in ast.walk(function):
            node.states_a_domain = isinstance(node, ast.Return)
    return tree


@cache
def _source(module):
    return FILES[module].read_text(encoding="utf-8")


def trees():
    return {module: _parsed(module) for module in FILES}


GUARDS = [
    Guard(module, node.lineno, ast.unparse(node))
    for module, tree in trees().items()
    for node in ast.walk(tree)
    if _is_guard(node) and module != "budget"  # the copies share it, as they share the terms that report to it
]


@cache
def _code(module, line):
    class Remover(ast.NodeTransformer):
        def visit(self, node):
            if not _is_guard(node) or node.lineno != line:
                return super().visit(node)
            return ast.parse("return []" if isinstance(node, ast.Return) else "pass").body[0]

    return compile(
        ast.fix_missing_locations(Remover().visit(_parsed(module))), f"<{module} without line {line}>", "exec"
    )


class _Importer(MetaPathFinder, Loader):
    def __init__(self, guard):
        self.guard = guard

    def find_spec(self, name, path, target=None):
        return (
            ModuleSpec(name, self, is_package=name in (PACKAGE, f"{PACKAGE}.theories"))
            if name.startswith(PACKAGE)
            else None
        )

    def exec_module(self, module):
        if module.__name__ != PACKAGE:
            name = module.__name__.removeprefix(f"{PACKAGE}.")
            exec(_code(name, self.guard.line if self.guard and name == self.guard.module else 0), vars(module))


def forget_conditions():
    """Terms remember their conditions, and those of one copy of the kernel must not pass to another."""
    for term in filter(None, [entry() for entry in list(terms._interned.values())]):
        term.conditions = term.opened = None


def replay_without(guard):
    """The module `replay` of a copy of the kernel. Terms are shared with the original, since they are interned."""
    importer = _Importer(guard)
    sys.meta_path.insert(0, importer)
    sys.modules[f"{PACKAGE}.terms"] = terms
    sys.modules[f"{PACKAGE}.budget"] = budget
    try:
        return import_module(f"{PACKAGE}.replay")
    finally:
        sys.meta_path.remove(importer)
        for name in [name for name in sys.modules if name.startswith(PACKAGE)]:
            del sys.modules[name]
