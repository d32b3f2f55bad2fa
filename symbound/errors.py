"""The errors that the package raises. Each message names the place and the cause."""


class InputError(ValueError):
    """Input that cannot be used. The command line prints the message and exits 2."""


class Unread(InputError):
    """Notation that is unknown or has two readings. A check reports it as the verdict `unread`."""


class NotProved(AssertionError):
    """What `require()` raises. The message reports each step that is not proved."""
