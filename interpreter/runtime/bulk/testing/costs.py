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
PLAN = 2_500_000
"""Drawing a plan with Hypothesis, and crossing to the native back end."""
SETUP_WORD = 8_000
"""Laying out one word of a state, and copying it to the native back end."""
READING, READING_WORD = 150_000, 50
AUDIT, AUDIT_WORD = 2_000_000, 7_000
REPLAYING = 12
"""How many times as much a decision costs when Python follows a trail."""
SHRINKING = 20
"""The same when the shrinker replays a turn, which it also has to describe."""
IN_PYTHON = 25
"""How many times as much a game costs if only Python can play it."""
