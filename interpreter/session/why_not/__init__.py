"""Explains, in the game's own words, why something is not among the choices.

It takes a `Sight` and what was typed, and gives plain data. The work has three stages:

1. `inquiry` and `attempts` find the choices that the text could mean, and the line of the rules that stops each.
2. `explainer` and `lists` follow that line's expression down to the facts that decided it. They evaluate its parts
   with `evaluator`, on a copy of the game and without reading what is hidden from the reader.
3. `phrasing` puts each fact into words.
"""

from .refusals import refusal, why_not, why_not_pointed

__all__ = ["refusal", "why_not", "why_not_pointed"]
