"""From a formula to generated code. Nothing here sees a value."""
