"""Property-based testing of a rulebook: searches for a game that breaks it, and measures how good its checks are.

- `plans` says what a batch of games can vary, and `exploring` has Hypothesis draw plans and shrink those that fail.
- `batches` plays one plan. Its games are played by the job in `runtime/bulk/testing`, which `playing` runs on either
  back end, and `examining` puts a sample of their positions through the `free_checks`.
- `search` plays many plans, in tasks that `schedule` sizes, and gathers the `results`.
- `exhaustive` checks every position of a small game, and adds to those results.
- A game that shows a fault is recorded as a `case`, which `shrinking` shortens and `failures` saves.
- `suite` runs all of that in order. `mutation` runs the checks against the altered rules that `mutants` makes.
"""
