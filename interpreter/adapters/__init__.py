"""Bridges to OpenSpiel, PettingZoo and pytest."""
