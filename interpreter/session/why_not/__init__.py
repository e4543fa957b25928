"""Why something is not among the choices, in the game's own words.

This is the only part of a session that walks the checked rules. It takes a `Sight` and gives plain data.
"""

from .refusals import Reason, WhyNot, refusal, why_not

__all__ = ["Reason", "WhyNot", "refusal", "why_not"]
