"""Hunts for the game that breaks a rulebook, and tells how good its checks are.

`plans` says which games to play and `styles` how. `trial` plays one under the rulebook's own checks and the
`free_checks`, and `search` plays many. A game that shows a fault becomes a `case`, which `shrinking` makes short and
`failures` saves. `suite` does all of that in order, and `mutation` does it to rules that `mutants` has spoilt.
"""
