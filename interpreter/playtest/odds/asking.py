"""Answers a question about odds."""

from ...game.errors import SetupError
from ...game.game import Game
from ...game.rules import Rules
from .answers import Odds
from .dice_odds import dice_odds
from .draw_odds import DrawOdds
from .formulas import Formula
from .outcomes import Progress
from .questions import EXAMPLES, Parser, check_part
from .top_cards import top_cards


def odds(
    source: Game | Rules,
    question: str,
    seat: int | None = None,
    *,
    players: int | None = None,
    samples: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Odds:
    """The odds given what `seat` knows, or given everything if it is `None`.

    With rules in place of a game, a draw is from the zone as it is set up, after a shuffle. With `samples`, the odds of
    a formula are estimated from that many random outcomes. `progress` is called now and then with how much of a
    stage of the work is done, and the most that the stage can take.

    Raises `SetupError` if the question has no answer, and `SecretError` if it depends on something hidden.
    """
    if isinstance(source, Game) and players not in (None, source.players):
        raise SetupError(f"this game has {source.players} players, not {players}")
    if samples is not None and (type(samples) is not int or samples < 1):
        raise SetupError(f"the number of samples must be from 1 up, not {samples!r}")
    rules = source.rules if isinstance(source, Game) else source
    players = rules.players[0] if players is None else players
    state = (source.state if isinstance(source, Game) else rules.initial_state(players)).clone()
    if seat is not None and seat not in range(len(state.players)):
        raise SetupError(f"there is no seat {seat!r}: they go from 0 to {len(state.players) - 1}")
    parts, formula = Parser(rules, state, seat).question(question)
    for part in parts:
        check_part(part, state)
    if formula is not None:
        return Formula(source, state, seat, parts, formula, progress).odds(question, samples or 0, seed)
    if samples:
        raise SetupError(f"only a question with a condition or a number after a colon can be sampled. {EXAMPLES}")
    zone, terms = parts[0].zone, parts[0].terms
    if zone is None:
        return dice_odds(question, terms)
    count = terms[0].times
    top = top_cards(source if isinstance(source, Game) else None, state, zone, count, seat, progress)
    draw = DrawOdds(state, top.ways, count)
    return Odds(question, draw.totals(), {}, draw.at_least_one(), top.deals)


def is_a_draw(game: Game, question: str, seat: int | None) -> bool:
    return any(part.zone for part in Parser(game.rules, game.state.clone(), seat).question(question).parts)
