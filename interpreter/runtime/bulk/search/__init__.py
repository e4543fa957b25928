"""The search bot: information-set Monte Carlo tree search (ISMCTS), in whole numbers so that both back ends agree.

Each try starts from a fresh deal: a copy of the game in which all that the seat cannot know has been decided afresh,
and which has its own dice. It follows the tree, adds one node, and finishes with a playout. Nothing else is read from
the real game, so neither a secret nor a coming roll can affect the choice.

| Module | Job |
|---|---|
| `searching` | Plays the tries for one decision |
| `halving` | Shares the tries among the choices at the root, and picks one |
| `tree` | Selects the choices below the root, and passes results up |
| `streams` | Gives each choice at the root the same rolls and draws |
| `evaluation` | Says what a position is worth to each seat |
"""
