"""Bots, which make a seat's choices: at random, by a rulebook's strategy, or by tree search."""
