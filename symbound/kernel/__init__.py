"""The trusted base. It does no search and imports nothing from the rest of symbound."""

from . import theories  # noqa: F401  # no term can be built before the signatures are known
