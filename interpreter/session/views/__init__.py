"""Turns a state into the records that one reader may see."""
