"""A game being played by people and bots, with no input or output."""
