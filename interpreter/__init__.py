"""Tree to game."""
