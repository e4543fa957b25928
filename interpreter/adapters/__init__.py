"""Adapters that present a rulebook to OpenSpiel, PettingZoo, Hypothesis and pytest."""
