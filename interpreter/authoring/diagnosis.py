"""Finds the errors and warnings that `bones check` and editors report."""

from collections.abc import Mapping
from typing import NamedTuple

from ...grammar.diagnostics import Diagnostic, RulebookError
from ..game.rules import Rules, from_rulebook
from ..loading import Rulebook
from ..runtime.recursion import deep_recursion
from .face_warnings import face_warnings
from .lost_cards import lost_card_warnings, with_lost_card_hint
from .printed_cards import face_up, printed_cards


class Diagnosis(NamedTuple):
    diagnostics: list[Diagnostic]
    rules: Rules | None
    """`None` if the rules do not load."""


def diagnose(
    rulebook: Rulebook, options: Mapping[str, str] | None = None, players: int | None = None, *, quick: bool = False
) -> Diagnosis:
    """Loads the rules, and collects their errors and warnings.

    `quick` only sets the game up for the fewest players. Otherwise all the code is compiled, the game is set up for
    `players` or else for every number of them, and any decks that a variant replaced are tried out in play.
    """
    found: list[Diagnostic] = []
    rules = None
    try:
        rules = from_rulebook(rulebook, options)
        found += rules.warnings
        if quick:
            found += face_warnings(rules, ())
        else:
            with deep_recursion():
                rules.engine.compile_all()
            # A zone may be big enough for the fewest players and too small for the most.
            counts = rules.players if players is None else [players]
            for count in counts:
                rules.initial_state(count)
            found += lost_card_warnings(rules, counts)
            if rules.compiled.faces:
                found += face_warnings(rules, printed_cards(face_up(rules, counts[-1])))
    except RulebookError as error:
        found += (with_lost_card_hint(each, rulebook) for each in error.diagnostics)
    return Diagnosis(found, rules)
