"""What the parts of a test cost, so that a search can be sized by counting and not by the clock.

The unit of **work** is about a nanosecond of the native back end on a laptop. The count is the same on both back ends.
"""

SECOND = 1_000_000_000

GAME = 1_500
WORD = 3
"""Copying one word of a state."""
DECISION = 300
STEP = 12
EVENT = 40
"""Running a phase, an action or a rule."""
MOVE = 20
SCORE = 100
"""A strategy's scoring of one move."""
IN_PYTHON = 25
"""How many times as much a game costs if only Python can play it."""
