"""What Python gives the runtime for free, written for native code: lists, dicts, texts, equality and a collector.

It is in the same subset as the runtime, on top of the instructions in `memory.py`, and it never runs as Python. Its
arithmetic is not checked for overflow. Wherever Python would raise an error, it hands the job over.
"""

from . import collector, lists, numbers, searching, sequences, stand_ins, tables, texts, totals

__all__ = ["collector", "lists", "numbers", "searching", "sequences", "stand_ins", "tables", "texts", "totals"]
