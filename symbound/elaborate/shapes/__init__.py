"""The shapes of letters that nothing declares."""
