"""The jobs that go through every position of a game, for `bones solve` and `bones test --exhaustive`.

`keys` writes a position down exactly, and `table` gives each different key one record in the job's store. `stepping`
plays a choice once for each outcome of its chance. `walking` does that everywhere, and `valuing` then works out what
each position is worth. `pruning` solves a game without chance from only some of its positions.

Chances and values are whole numbers of parts of `ONE`, so both back ends get the very same results.
"""
