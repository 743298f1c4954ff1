"""The instructions that compute enclosures. Every operation of a formula is made of them."""

# An input is a coordinate or a constant. MEET has the same value as both of its arguments.
INPUT, ADD, SUBTRACT, MULTIPLY, DIVIDE, LEAST, GREATEST, WHERE, MEET, GEODESIC = range(10)

# From 0 up to the height of any jump that its argument may make on the cell.
JUMP = 10

# Of one argument, and constant between thresholds. The first three compare it with zero.
POSITIVE, NOT_NEGATIVE, ZERO, SIGN, FLOOR = range(11, 16)

# Of one argument, and quick enough to have loops of their own.
NEGATE, ABS, SQUARE, RECIPROCAL, SQRT = range(16, 21)

# From the mathematical library. FINITE_LOG takes its argument to be at least the least double.
CBRT, EXP, EXPM1, LOG, FINITE_LOG, LOG1P, SIN, COS, ASIN, ACOS, ATAN = range(21, 32)
SINH, COSH, TANH, ASINH, ACOSH, ATANH, ERF, X_LOG_X = range(32, 40)

# The columns of an instruction. After the opcode come up to four arguments. DETAIL is the one
# coordinate that a switch depends on, or a geodesic's place in the table of ways; else it is −1.
OPCODE, ARGUMENTS, DETAIL = 0, 1, 5
