"""Warns of what breaks when a variant replaces a deck with a spreadsheet.

A card is lost if the original deck had it and the spreadsheet does not. The rules may still depend on it.
"""

from collections.abc import Iterator, Sequence
from random import Random

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from ...grammar.sheets.report import listed
from ...grammar.spreadsheets import CellSpan
from .. import ir
from ..checker.analysis import components
from ..checker.syntax import plain_text
from ..game.game import Rules
from ..loading import Rulebook
from ..loading.errors import ReplacedDeck
from ..runtime.errors import RuleError

_TRIAL_DECISIONS = 1200
"""The number of decisions that all the trial games share."""
_TRIAL_SEEDS = 3


def lost_card_warnings(rules: Rules, player_counts: Sequence[int]) -> Iterator[Diagnostic]:
    if rules.rulebook.replaced_decks:
        yield from _lines_naming_lost_cards(rules)
        yield from _cells_listing_lost_texts(rules)
        yield from _trial_failures(rules, player_counts)


def _decks_by_lost_card(rulebook: Rulebook) -> dict[str, ReplacedDeck]:
    return {name: deck for deck in rulebook.replaced_decks for name in deck.lost}


def with_lost_card_hint(found: Diagnostic, rulebook: Rulebook) -> Diagnostic:
    """If a lost card caused this error, its hint says so, and how to mend the spreadsheet."""
    for name, deck in _decks_by_lost_card(rulebook).items() if found.severity == "error" else ():
        gone = f"'{name}' no longer has a row in {deck.sheet.source.name}."
        if isinstance(found.span, CellSpan):
            if found.message.endswith(f"is called '{name}'") and "with a script" not in found.message:
                return evolve(found, hint=f"{gone} Delete row {found.span.line} too, or put another name in this cell.")
        elif f'"{name}"' in found.span.line_text or f"'{name}'" in found.message:
            return evolve(found, hint=f"{gone} This line needs it, so put the row back. {found.hint}".strip())
    return found


def _lines_naming_lost_cards(rules: Rules) -> Iterator[Diagnostic]:
    """Warns where reachable code names a lost card, since looking for it would silently find nothing."""
    program = rules.engine.program
    present = {card.name for zone in program.zones for card in zone.cards}
    lost = {name: deck for name, deck in _decks_by_lost_card(rules.rulebook).items() if name not in present}
    if not lost:
        return
    granted = {ability for code in program.card_code.values() for ability, _ in code.abilities}
    ungranted = {name for name, ability in program.abilities.items() if ability not in granted}
    played = [program.events["main"], *program.rules.values()]
    units = (unit for group in components(played) for unit in group)
    reached = {id(unit.node) for unit in units if isinstance(unit, ir.Phase | ir.Define)}
    for declaration in rules.rulebook.declarations:
        if isinstance(declaration, nodes.Phase | nodes.Define) and id(declaration) not in reached:
            continue
        if isinstance(declaration, nodes.Scenario | nodes.Possible | nodes.Strategy | nodes.Term):
            continue
        if isinstance(declaration, nodes.Ability) and declaration.name.text in ungranted:
            continue
        for text in (part for part in nodes.walk(declaration) if isinstance(part, nodes.Text)):
            if deck := lost.pop(plain_text(text) or "", None):
                message = f"{deck.sheet.source.name} no longer has a row '{plain_text(text)}', and this line names it"
                hint = "If it means that card, keep a row of that name, or delete the card whose script this is."
                yield Diagnostic(text.span, message, hint, "warning")


def _cells_listing_lost_texts(rules: Rules) -> Iterator[Diagnostic]:
    """Warns where a card lists a text, such as a type that it combines with, that only the lost rows had."""
    printed = [
        (card, field, given.value)
        for card, code in rules.engine.program.card_code.items()
        for field, given in code.fields.items()
        if isinstance(given, ir.Printed)
    ]
    present = {value for _, _, value in printed if isinstance(value, str)}
    lost = {text: deck for deck in rules.rulebook.replaced_decks for text in deck.lost_cells - present}
    for card, field, value in printed:
        gone = [each for each in value if isinstance(each, str) and each in lost] if type(value) is tuple else []
        if gone and field.name in card.cells:
            sheet = lost[gone[0]].sheet.source.name
            message = f"'{card.name}' lists '{gone[0]}' under '{field.name}', and no row of {sheet} has that now"
            yield Diagnostic(card.cells[field.name].span, message, "List what the new rows have.", "warning")


def _trial_failures(rules: Rules, counts: Sequence[int]) -> Iterator[Diagnostic]:
    """Plays the start of a few random games, since only play can show that a deck has become too small."""
    decks = rules.rulebook.replaced_decks
    games = [(players, seed) for seed in range(_TRIAL_SEEDS) for players in dict.fromkeys([counts[0], counts[-1]])]
    for players, seed in games:
        if failure := _first_failure(rules, players, seed, _TRIAL_DECISIONS // len(games)):
            shrunk = sorted((deck for deck in decks if deck.rows < deck.rows_before), key=lambda deck: deck.rows)
            sizes = listed([f"{deck.sheet.source.name} has {deck.rows} of {deck.rows_before}" for deck in shrunk])
            message = (
                f"a trial game for {players} player{'s' * (players > 1)} stops with these cards: {failure.message}"
            )
            hint = "Look at the cells that this line reads." + f" It may need more rows: {sizes}." * bool(shrunk)
            yield Diagnostic(failure.span, message, hint, "warning")
            return


def _first_failure(rules: Rules, players: int, seed: int, decisions: int) -> Diagnostic | None:
    random = Random(seed)
    try:
        game = rules.start(players, seed, check=True)
        for _ in range(decisions):
            if game.over or game.state.breaches:
                break
            game.act(random.randrange(len(game.state.moves)))
    except RuleError as error:
        return error.diagnostic
    for breach in game.state.breaches:
        return Diagnostic(breach.span, f"the invariant '{breach.name}' does not hold. {breach.reason}".strip())
    return None
