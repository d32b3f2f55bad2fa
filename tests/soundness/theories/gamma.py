from soundness.forgeries import NOT_DEFINED, forged, identity, step

FORGERIES = [
    identity(NOT_DEFINED, "", "gamma(a) == gamma(a)"),
    forged("no such condition", "gamma(a) < 0", "a > 0", step("domain", "0", by=[0])),  # Γ(−½) is negative
]
