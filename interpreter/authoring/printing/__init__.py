"""Gathers what `bones print` puts on paper: the rules in words, the cards with their copies, and their backs."""

from .backs import Back
from .print_run import MAX_CARDS, CardToPrint, PrintRun, print_run
from .rules_in_words import Item, Section

__all__ = ["MAX_CARDS", "Back", "CardToPrint", "Item", "PrintRun", "Section", "print_run"]
