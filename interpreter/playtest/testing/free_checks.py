"""The free checks that examine one position, which are called audits.

Each audit gives a description of the problem, or an empty text if there is none.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from ....grammar.diagnostics import Diagnostic
from ...game.game import Game
from ...game.records import position
from ...game.resuming import open_document
from ...runtime.boards import current_boards, faces_of, sheets_of
from ...runtime.errors import RuleError
from ...runtime.loop import advance, attempt
from ...runtime.model import Panel, State
from ...runtime.secrets import Unseen
from ..bots.arguments import example_strategies
from ..bots.players import score_choices
from .differences import difference
from .faults import COPIES, SAVES, SECRETS, ZONES, Fault, asked_at, diagnosed, of_error
from .leaks import check_secrets

_STEPS_COMPARED = 8


def misplaced_thing(game: Game, _: Random) -> str:
    """Checks that every thing is in exactly one zone."""
    state, zones = game.state, list(game.state.zones())
    listed = Counter(thing for zone in zones for thing in state.contents[zone.index])
    for zone in zones:
        for thing in state.contents[zone.index]:
            if listed[thing] > 1 or state.where[thing.index] is not zone:
                return f"{thing.name} is in '{zone.key}' and somewhere else too"
    lost = state.things_present - len(listed) - len(state.players) - sum(len(zone.cells) for zone in zones)
    return f"{lost} of the things that were made and not destroyed are in no zone" if lost else ""


def copy_differs(game: Game, random: Random) -> str:
    """Checks that a clone plays on as the original does, and leaves the original unchanged."""
    # The original must not be played on, so a replay of it is used instead.
    before, original = position(game.state), game.rules.replayer.state_at(game.past)
    problem = _divergence(original, game.clone().state, game.state.step_limit, random)
    problem = problem or difference(before, position(game.state))
    return problem and f"a copy of the game does not go on as the original does: {problem}"


def save_differs(game: Game, random: Random) -> str:
    """Checks that a game that is saved and resumed plays on as the original does."""
    saved = json.loads(json.dumps(game.document()))
    resumed, problem, _ = open_document(saved, "the save", rules=game.rules)
    resumed.state.luck = int(saved["luck"], 16)
    problem = problem or _divergence(game.state.clone(), resumed.state, game.state.step_limit, random)
    return problem and f"a resumed save does not go on as the original does: {problem}"


_DESCRIBERS: dict[str, Callable[[Game, Random], str]] = {
    ZONES: misplaced_thing,
    COPIES: copy_differs,
    SAVES: save_differs,
}
AUDITS = (SECRETS, *_DESCRIBERS)


def audit(game: Game, names: Sequence[str], random: Random) -> Iterator[Fault]:
    for name in names:
        try:
            if name == SECRETS:
                yield from filter(None, [check_secrets(game, random).leak])
            elif problem := _DESCRIBERS[name](game, random):
                yield diagnosed("free", name, Diagnostic(asked_at(game.state), problem))
        except RuleError as error:
            yield of_error(error)


def read_the_screen(game: Game) -> None:
    """Evaluates the prompt, the labels and the boards, which bots never read, to find any rule errors in them."""
    state = game.state
    _ = game.prompt, game.choices.labels, game.choices.notes
    state.viewer = state.seat
    for board in current_boards(state):
        with suppress(Unseen):
            attempt(state, board.draw, list[Panel](), None)
    # To save time, only the top thing of each zone has its sheets and its face drawn.
    tops = (thing for zone in state.zones() for thing in state.contents[zone.index][:1])
    for thing in [*state.players, *tops] if state.compiled.sheets or state.compiled.faces else ():
        for sheet in (*sheets_of(state, thing), *faces_of(state, thing)):
            with suppress(Unseen):
                attempt(state, sheet.draw, list[Panel](), thing)


def read_everything(game: Game) -> None:
    """Evaluates the screen, and also the `possible` lines, metrics and strategies."""
    state, compiled = game.state, game.rules.compiled
    read_the_screen(game)
    for possible in compiled.possibles.values():
        attempt(state, possible.holds)
    for metric in compiled.metrics.values() if game.over else ():
        attempt(state, metric.read)
    for strategy in example_strategies(game.rules) if len(state.moves) > 1 else ():
        score_choices(game, strategy, Random(0))


def _divergence(original: State, other: State, step_limit: int, random: Random) -> str:
    """Makes the same few random choices in both states, and describes the first difference that results."""
    original.checking = other.checking = False
    original.step_limit = other.step_limit = step_limit
    for _ in range(_STEPS_COMPARED):
        if original.frame is None or len(original.moves) != len(other.moves):
            break
        index = random.randrange(len(original.moves))
        errors = [_error_in(state, index) for state in (original, other)]
        if any(errors):
            return difference(errors[0], errors[1], "the rule error")
    ends = [position(state) | {"choices": len(state.moves), "luck": state.luck} for state in (original, other)]
    return difference(ends[0], ends[1])


def _error_in(state: State, index: int) -> str:
    try:
        advance(state, state.moves[index])
    except RuleError as error:
        return error.diagnostic.message
    return ""
