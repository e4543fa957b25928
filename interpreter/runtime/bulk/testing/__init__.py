"""The inner loop of the tester. `Trials` is the job, and each of its games is a `Trial`.

A game is recorded as a **trail**: a flat list of its choices and chance outcomes in the order that they came. An
outcome is its index, and the choice at index `n` is `-1 - n`. The start of a trail, cut anywhere, is the start of a
legal game with the same setup.
"""
