"""How far a running game may go. Each is far above real use."""

THINGS = 100_000
ITEMS = 1_000_000
COMBINATIONS = 1_000_000
CHOICES = 100_000
STEPS = 10_000_000
SECONDS = 8
MEGABYTES = 400
FRAMES = 1_000
PARTS = 50_000
"""Statements and values in one declaration, which is lowered all at once."""
DEFINE_DEPTH = 100
DECISIONS = 100_000
PANELS = 10_000
DICE = 10_000
LARGEST = 2**63 - 1
SMALLEST = -(2**63)
