"""Files of proofs, and their replay. Nothing here searches; docs/trust.md describes the format.

`storage` writes and reads a file, `replaying` runs it through the kernel, and `statements` and `labels` put into
words what was checked.
"""

from .replaying import Replayed, replay_file
from .storage import FORMAT, KIND, MAX_BYTES, save

__all__ = ["FORMAT", "KIND", "MAX_BYTES", "Replayed", "replay_file", "save"]
