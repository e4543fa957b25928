"""Says whether a game is of a kind that can be solved, and whether its players are a team."""

from collections.abc import Iterator
from contextlib import suppress

from .....grammar.source import Span
from .... import ir
from ....game.errors import SetupError
from ....game.rules import Rules
from ....runtime.bulk.solving.stepping import has_rivals, mover_of
from ....runtime.errors import RuleError
from ....runtime.generator import Generator, scramble
from ....runtime.loop import advance, begin
from ....runtime.model import State
from ...walks.makeup import play_code

_SAMPLE_GAMES, _SAMPLE_DECISIONS = 20, 20_000


def has_a_secret(rules: Rules, where: Span, what: str) -> SetupError:
    advice = "`bones simulate --bot search` estimates the chances of such a game."
    return SetupError(f"{rules.title} cannot be solved, because it has secrets.\n{where}: {what}.\n{advice}")


def has_many_rivals(rules: Rules, players: int) -> SetupError:
    advice = " Try --players 2." if 2 in rules.players else ""
    return SetupError(
        f"{rules.title} cannot be solved for {players} players, because they are rivals. With more than two, the best "
        f"play depends on whom the others choose to help.{advice}"
    )


def refuse_secrets(rules: Rules, players: int) -> None:
    """A hidden zone need not hold a secret, so that is left for the job to notice."""
    for where, what in _secrets(rules.engine.program, players):
        raise has_a_secret(rules, where, what)


def _secrets(program: ir.Program, players: int) -> Iterator[tuple[Span, str]]:
    for zone in program.zones:
        if zone.visibility == "private" and players > 1:
            yield zone.span, f"the zone '{zone.name}' is private"
    for value in [*program.fields, *(value for event in program.events.values() for value in event.values)]:
        if value.private:
            yield value.span, f"'{value.name}' is private"
    for node in play_code(program):
        if isinstance(node, ir.Ask) and players > 1 and (node.together or node.secretly):
            yield node.span, f"players answer this {'at the same time' if node.together else 'secretly'}"
        elif isinstance(node, ir.RollDice | ir.Pick) and node.secret:
            yield node.span, f"this {'pick' if isinstance(node, ir.Pick) else 'roll'} is secret"


def wins_together(program: ir.Program) -> bool:
    """Whether every `end game` line is won by all the players or by none."""
    return all(sort is not None for sort in _winners(program))


def is_plainly_a_team(program: ir.Program, players: int) -> bool:
    return players == 1 or (wins_together(program) and any(_winners(program)))


def _winners(program: ir.Program) -> Iterator[bool | None]:
    """For each way to end the game: `True` if all win, `False` if none do, and `None` if that is not plain."""
    waiting = [node.winners for node in play_code(program) if isinstance(node, ir.EndGame)]
    for winners in waiting:
        match winners:
            case ir.Conditional():
                waiting += winners.chosen, winners.otherwise
            case None | ir.Literal(value=None) | ir.MakeList(items=()):
                yield False
            case _:
                yield True if isinstance(winners, ir.ReadGame) and winners.name == "players" else None


def sample_results(start: State) -> list[int]:
    """The sorts of ending that a few random games have. Rivals usually show long before a walk would meet an ending."""
    results: list[int] = []
    decisions = _SAMPLE_DECISIONS
    for seed in range(_SAMPLE_GAMES):
        state, generator = start.clone(), Generator(scramble(~seed))
        with suppress(RuleError):
            begin(state, seed)
            while state.frame is not None and decisions:
                advance(state, state.moves[generator.below(len(state.moves))])
                decisions -= 1
            if state.frame is None and mover_of(state) not in results:
                results.append(mover_of(state))
        if has_rivals(results) or state.frame is not None:
            break
    return results
