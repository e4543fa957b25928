"""Turns a tree back into text. Other packages use it through `grammar.printer`."""
