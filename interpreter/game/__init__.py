"""`Rules`, `Game`, the history of a game, and saves."""
