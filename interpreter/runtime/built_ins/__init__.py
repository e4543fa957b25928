"""The built-in functions. Each is declared once, with its signature, its description and its body."""

from . import dice, grids, items, piles, places, play, sorting, tables, texts, totals
from .declaring import BUILT_INS, BuiltIn, Gives, Order, Takes

__all__ = [
    "BUILT_INS",
    "BuiltIn",
    "Gives",
    "Order",
    "Takes",
    "dice",
    "grids",
    "items",
    "piles",
    "places",
    "play",
    "sorting",
    "tables",
    "texts",
    "totals",
]
