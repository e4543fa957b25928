"""What goes wrong when a variant's spreadsheets no longer have the cards that the rules were written for."""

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
"""For all the trial games together."""
_TRIALS = 3


def _lost(rulebook: Rulebook) -> dict[str, ReplacedDeck]:
    return {name: deck for deck in rulebook.replaced_decks for name in deck.lost}


def explained(found: Diagnostic, rulebook: Rulebook) -> Diagnostic:
    """An error that comes of a card's having gone says so, and how to mend it in the sheets."""
    for name, deck in _lost(rulebook).items() if found.severity == "error" else ():
        gone = f"'{name}' no longer has a row in {deck.sheet.source.name}."
        if isinstance(found.span, CellSpan):
            if found.message.endswith(f"is called '{name}'") and "with a script" not in found.message:
                return evolve(found, hint=f"{gone} Delete row {found.span.line} too, or put another name in this cell.")
        elif f'"{name}"' in found.span.line_text or f"'{name}'" in found.message:
            return evolve(found, hint=f"{gone} This line needs it, so put the row back. {found.hint}".strip())
    return found


def names_of_lost_cards(rules: Rules) -> Iterator[Diagnostic]:
    """Rules that look for a card by its name find nothing once it has gone, and nothing else would say so."""
    program = rules.engine.program
    present = {card.name for zone in program.zones for card in zone.cards}
    lost = {name: deck for name, deck in _lost(rules.rulebook).items() if name not in present}
    if not lost:
        return
    granted = {ability for code in program.card_code.values() for ability, _ in code.abilities}
    idle = {name for name, ability in program.abilities.items() if ability not in granted}
    played = [program.events["main"], *program.rules.values()]
    units = (unit for group in components(played) for unit in group)
    reached = {id(unit.node) for unit in units if isinstance(unit, ir.Phase | ir.Define)}
    for declaration in rules.rulebook.declarations:
        if isinstance(declaration, nodes.Phase | nodes.Define) and id(declaration) not in reached:
            continue
        if isinstance(declaration, nodes.Scenario | nodes.Possible | nodes.Strategy | nodes.Term):
            continue
        if isinstance(declaration, nodes.Ability) and declaration.name.text in idle:
            continue
        for text in (part for part in nodes.walk(declaration) if isinstance(part, nodes.Text)):
            if deck := lost.pop(plain_text(text) or "", None):
                message = f"{deck.sheet.source.name} no longer has a row '{plain_text(text)}', and this line names it"
                hint = "If it means that card, keep a row of that name, or delete the card whose script this is."
                yield Diagnostic(text.span, message, hint, "warning")


def lists_of_lost_words(rules: Rules) -> Iterator[Diagnostic]:
    """A list of texts on one card, such as the types that it goes with, is matched against other cards' cells."""
    printed = [
        (card, field, given.value)
        for card, code in rules.engine.program.card_code.items()
        for field, given in code.fields.items()
        if isinstance(given, ir.Printed)
    ]
    said = {value for _, _, value in printed if isinstance(value, str)}
    lost = {text: deck for deck in rules.rulebook.replaced_decks for text in deck.lost_cells - said}
    for card, field, value in printed:
        gone = [each for each in value if isinstance(each, str) and each in lost] if type(value) is tuple else []
        if gone and field.name in card.cells:
            sheet = lost[gone[0]].sheet.source.name
            message = f"'{card.name}' lists '{gone[0]}' under '{field.name}', and no row of {sheet} has that now"
            yield Diagnostic(card.cells[field.name].span, message, "List what the new rows have.", "warning")


def trial_faults(rules: Rules, counts: Sequence[int]) -> Iterator[Diagnostic]:
    """Nothing but play can tell how few cards are too few, so a few games are begun."""
    decks = rules.rulebook.replaced_decks
    games = [(players, seed) for seed in range(_TRIALS) for players in dict.fromkeys([counts[0], counts[-1]])]
    for players, seed in games if decks else ():
        if fault := _fault(rules, players, seed, _TRIAL_DECISIONS // len(games)):
            fewer = sorted((deck for deck in decks if deck.rows < deck.rows_before), key=lambda deck: deck.rows)
            sizes = listed([f"{deck.sheet.source.name} has {deck.rows} of {deck.rows_before}" for deck in fewer])
            message = f"a trial game for {players} player{'s' * (players > 1)} stops with these cards: {fault.message}"
            hint = "Look at the cells that this line reads." + f" It may need more rows: {sizes}." * bool(fewer)
            yield Diagnostic(fault.span, message, hint, "warning")
            return


def _fault(rules: Rules, players: int, seed: int, decisions: int) -> Diagnostic | None:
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
