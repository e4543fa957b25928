"""What the parts of a test cost, so that a search can be sized by counting and not by the clock.

The unit of **work** is about a nanosecond with the native back end. The count is the same on both back ends. The
figures are fitted to the rulebooks of `tests/benchmarks/tester.py`. Changing one changes the games of a seed.
"""

SECOND = 1_000_000_000

# In the job
GAME = 400
WORD = 1
"""Copying one word of a state."""
DECISION = 100
STEP = 8
EVENT = 30
"""Running a phase, an action or a rule."""
CHANGE = 30
"""Setting a track."""
MOVING = 130
"""Moving a thing."""
CHOICE = 10
"""Offering one choice."""
SCORE = 120
"""A strategy's scoring of one choice."""

# In Python
PLAN = 3_000_000
"""Drawing a plan with Hypothesis, and crossing to the native back end."""
SETUP_WORD = 6_000
"""Laying out one word of a state, and copying it to the native back end."""
READING, READING_WORD = 50_000, 900
"""Reading the screen, and the extra for each word of the state."""
AUDIT, AUDIT_WORD = 300_000, 3_000
SAVED_DECISION = 50_000
"""Writing one decision to a save, and reading it back."""
OBSERVED_DECISION = 100_000
"""Observing one decision for a seat, in a fresh deal."""

# As multiples of the work in the job
REPLAYING = 25
"""A decision when Python follows a trail."""
SHRINKING = 30
"""A decision when the shrinker replays it, which also has to describe it."""
IN_PYTHON = 40
"""A game of the job when Python plays it."""
