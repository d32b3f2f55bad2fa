"""A mark on an entry of the cache that only this user's own runs can make. Its key is kept apart from the cache."""

import hmac
import json
import os
import secrets
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

_KEY_BYTES = 32


def key_file() -> Path:
    from platformdirs import user_state_path

    return user_state_path("symbound") / "cache.key"


@lru_cache(maxsize=1)
def _key(path: Path) -> bytes:
    """Where none can be stored, a seal holds for this process alone."""
    fresh = secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(fresh)
    with suppress(OSError):
        if len(stored := path.read_bytes()) == _KEY_BYTES:
            return stored
    return fresh


def seal(content: Any) -> str:
    """Of any value that JSON can hold."""
    return hmac.new(_key(key_file()), json.dumps(content).encode(), "sha256").hexdigest()
