"""Builds a move from its record, for a choice that is not among those on offer. See `history.Unoffered`."""

from collections.abc import Mapping
from typing import Any

from ..runtime.asking import waiting_question
from ..runtime.model import Live, LiveAction, Move, State, Value


def decode_move(state: State, choice: Mapping[str, Any]) -> Move:
    """Raises `LookupError`, `TypeError` or `ValueError` if the record is damaged."""
    things = {thing.key: thing for zone in state.zones() for thing in state.contents[zone.index]}
    things |= {player.key: player for player in state.players}

    def decoded(item: Any) -> Value:
        return item if isinstance(item, int | str) else things[item["thing"]]

    question = waiting_question(state)
    if question is None or bool(question.name) != ("answer" in choice):
        raise ValueError
    if question.name:
        return Move(Live(question, None, ()), (decoded(choice["answer"]),))
    owner = things[choice["owner"]] if "owner" in choice else None
    live = LiveAction(state.compiled.actions[choice["action"]], owner, ())
    return Move(live, tuple(map(decoded, choice.get("with", ()))))
