"""The bundled paper: `symbound.derivations.theorem1` is the file derivations/theorem1.py."""

from pathlib import Path

# A wheel carries the folder inside the package, so that installing adds no other top-level name.
_installed = Path(__file__).with_name("_derivations")
__path__ = [str(_installed if _installed.is_dir() else Path(__file__).parent.with_name("derivations"))]
