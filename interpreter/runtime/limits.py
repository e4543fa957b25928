"""The limits on a running game. Each is far above what a real game needs. `docs/limits.md` explains them."""

THINGS = 100_000
ITEMS = 1_000_000
COMBINATIONS = 1_000_000
CHOICES = 100_000
STEPS = 10_000_000
SECONDS = 8
MEGABYTES = 400
FRAMES = 1_000
PARTS = 50_000
"""Statements and values in one declaration. A declaration is compiled as a whole, which takes time and memory."""
DEFINE_DEPTH = 100
REENTRIES = 500
"""Calls of `show` and `can` inside one another. Python's own limit on recursion cannot be relied on, since it belongs
to the whole process and is raised while any game compiles."""
LOOPS = 16
"""Loops inside one another in one function. Python nests 20 blocks at most."""
DECISIONS = 100_000
PANELS = 10_000
DICE = 10_000
LARGEST = 2**63 - 1
SMALLEST = -(2**63)

INSTALMENT = 1_000
"""How many steps are handed out at a time."""
BYTES_A_STEP = 1_024
"""The most memory that one step can take. Work that builds lists or texts is charged enough steps to keep to this."""
