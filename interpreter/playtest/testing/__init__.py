"""Property-based testing of a rulebook: searches for a game that breaks it, and measures how good its checks are.

- `plans` says which games to play, and `styles` has the bots and biased dice that play them.
- `game_checker` plays one game under the rulebook's invariants and the `free_checks`, and `search` plays many.
- A game that shows a fault is recorded as a `case`, which `shrinking` shortens and `failures` saves.
- `suite` runs all of that in order. `mutation` runs the checks against the altered rules that `mutants` makes.
"""
