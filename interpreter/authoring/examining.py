"""All that can be found wrong with rules short of testing them."""

from collections.abc import Mapping

from ...grammar.diagnostics import Diagnostic, RulebookError
from ..game.rules import Rules, from_rulebook
from ..loading import Rulebook
from ..runtime.recursion import deep_recursion
from .lost_cards import explained, lists_of_lost_words, names_of_lost_cards, trial_faults


def examine(
    rulebook: Rulebook, options: Mapping[str, str] | None = None, players: int | None = None, *, quick: bool = False
) -> tuple[list[Diagnostic], Rules | None]:
    """Errors and warnings, and the rules if they load.

    `quick` leaves out the code that no table needs, and all but the fewest players.
    """
    found: list[Diagnostic] = []
    rules = None
    try:
        rules = from_rulebook(rulebook, options)
        found += rules.warnings
        if not quick:
            with deep_recursion():
                rules.engine.compile_all()
            # A zone may be big enough for the fewest players and too small for the most.
            for count in rules.players if players is None else [players]:
                rules.initial_state(count)
            found += names_of_lost_cards(rules)
            found += lists_of_lost_words(rules)
            found += trial_faults(rules, rules.players if players is None else [players])
    except RulebookError as error:
        found += (explained(each, rulebook) for each in error.diagnostics)
    return found, rules
