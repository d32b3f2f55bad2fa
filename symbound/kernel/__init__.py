"""The trusted base. It does no search and imports nothing from the rest of symbound."""
