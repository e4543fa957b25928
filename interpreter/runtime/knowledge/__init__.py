"""What a seat knows of a game, and fresh deals that agree with it.

A seat knows what it has observed, and nothing else. So a fresh deal is another history of the same game that gives the
seat the same observations. It is found by playing the game again with the secrets decided afresh, and so whatever the
rules work out from a secret, and wherever they keep it, comes out right with no help from here.

| Module | Job |
|---|---|
| `appearances` | How a value looks to the seat, in terms that mean the same in any history |
| `observer` | Turns what happens in play into a list of observations |
| `flow`, `routing` | Where the unseen things may have gone, and a random answer that fits all that was seen later |
| `knowledge` | Follows the real game, and keeps its observations and its flow |
| `replay` | Plays another history, and stops where the seat could tell the difference |
| `guesses` | The secrets that a replay decided, and which to decide otherwise when it is refuted |
| `dealer` | Searches for a replay that reaches the present |
"""
