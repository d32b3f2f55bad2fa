"""How large a formula may be. Each limit is far above what papers print, and input past it is refused at once."""

MAX_LENGTH = 100_000  # characters in one formula
MAX_NESTING = 50  # brackets, braces and scripts inside one another
MAX_SCRIPTS = 12  # subscripts, powers and primes on one factor
MAX_DEPTH = 200  # operations inside one another, with definitions written out
MAX_OPERATIONS = 20_000  # in one formula, with defined functions written out
MAX_DIGITS = 400  # in one number
MAX_EXPONENT = 10_000  # the size of a numeric exponent
MAX_BITS = 100_000  # in the numerator or denominator of a numeric power
MAX_ORDER = 8  # of a derivative
