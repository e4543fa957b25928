"""A seat's observation, and its information state: all that it has done, heard and seen, with perfect recall."""

import json
from collections.abc import Sequence
from hashlib import blake2b

from ..runtime.asking import waiting_question
from ..runtime.choice_texts import label
from ..runtime.loop import attempt
from ..runtime.model import Cell, Move, Player, Routine, State, Thing, Value, Watcher, Zone
from ..runtime.secret_text import Mention, as_seen, join
from ..runtime.secrets import track_viewers
from ..runtime.simultaneous import gathering, is_last_choice, waiting_seats
from ..runtime.texts import describe, settle, zone_name
from ..runtime.values import Die, Roll
from ..runtime.views import view
from .open_spiel_tree import Memory, TreeNode


def observation(node: TreeNode, seat: int) -> str:
    """The seat's view as JSON. At a chance node, it is the view at the last decision."""
    if node.outcomes and node.before:
        node = node.before
    if seat not in node.observations:
        node.observations[seat] = json.dumps(attempt(node.state, view, seat), ensure_ascii=False, separators=(",", ":"))
    return node.observations[seat]


def information_state(node: TreeNode, seat: int) -> str:
    """A line for each step so far, which ends in a digest of the seat's view after it, and then the present view."""
    last, unread = node.before if node.outcomes else node, []
    while last is not None and seat not in last.memories:
        unread.append(last)
        last = last.before
    memory = last.memories[seat] if last else None
    for each in reversed(unread):
        if _is_unnoticed(each, seat):
            each.memories[seat] = memory
            continue
        texts = _heard(each, seat)
        if memory is not None and each.before is not None and _is_rivals_secret(each.before.state, seat):
            # That the question was asked may be the secret, so what follows it goes on the same line.
            texts, memory = [memory.line, *texts], memory.earlier
        if not _is_rivals_secret(each.state, seat):
            texts.append(f"[{blake2b(observation(each, seat).encode(), digest_size=8).hexdigest()}]")
        memory = each.memories[seat] = Memory("; ".join(filter(None, texts)), memory)
    lines = []
    while memory is not None:
        lines.append(memory.line)
        memory = memory.earlier
    return "\n".join([*reversed(lines), observation(node, seat)])


def _is_unnoticed(node: TreeNode, seat: int) -> bool:
    """Whether the step to a node is another seat's choice in a simultaneous question, and not its last there."""
    if node.before is None:
        return False
    before, chooser = node.before.state, node.before.state.seat
    is_open = gathering(before) is not None and not is_last_choice(before, node.state)
    return is_open and chooser != seat and chooser in waiting_seats(node.state)


def _is_rivals_secret(state: State, seat: int) -> bool:
    question = waiting_question(state)
    return question is not None and question.secretly and not question.together and state.seat != seat


def _heard(node: TreeNode, seat: int) -> list[str]:
    """What the seat learns in the step that leads to a node. The step is run again to hear its events."""
    log = _EventLog(_choice(node, seat))
    log.settle(node.run(log))
    return [as_seen(text, seat) for text in log.heard]


def _choice(node: TreeNode, seat: int) -> list[str]:
    if node.before is None or node.place is None:
        return []
    state = node.before.state
    chooser, question = state.players[state.seat].name, waiting_question(state)
    if state.seat == seat:
        action = next(action for action, places in node.before.legal.items() if node.place in places)
        return [f"{chooser}: {node.before.labels[action]}"]
    if question is not None and question.together:
        return [f"{chooser} has answered"]
    if question is not None and question.secretly:
        return []
    return [join([chooser, ": ", attempt(state, label, state.moves[node.place])])]


class _EventLog(Watcher):
    """Records the public events of a step, since they may leave no trace in the view that follows."""

    def __init__(self, heard: list[str]) -> None:
        self.heard = heard

    def settle(self, state: State) -> None:
        self.heard = [settle(state, text) for text in self.heard]

    def asking_secretly(self, state: State) -> None:
        self.settle(state)

    def shuffling(self, state: State, zone: Zone) -> None:
        self.picking(state, state.contents[zone.index])

    def picking(self, state: State, things: Sequence[Thing]) -> None:
        self.heard = [settle(state, text, things) for text in self.heard]

    def answered(self, state: State, player: Player, move: Move) -> None:
        self.heard.append(join([player.name, ": ", attempt(state, label, move)]))

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        where = "nowhere" if target is None else zone_name(state, target) if isinstance(target, Zone) else str(target)
        self._witness(state, [describe(state, thing), " to ", where])

    def revealed(self, state: State, thing: Thing, viewers: int) -> None:
        self._witness(state, [describe(state, thing), " is shown"])

    def track_revealed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, viewers: int) -> None:
        seen = viewers & track_viewers(state, owner, name, slot)
        self.heard.append(join([name, " is shown as ", Mention(describe(state, state.values[slot]), "?", seen)]))

    def rolled(self, state: State, dice: Sequence[Die], roll: Roll, secret: bool) -> None:
        if not secret:
            self.heard.append(f"roll {roll}")

    def picked(self, state: State, value: Value, secret: bool) -> None:
        if not secret:
            self._witness(state, ["pick ", describe(state, value)])

    def said(self, state: State, text: str) -> None:
        self.heard.append(text)

    def _witness(self, state: State, parts: list[str]) -> None:
        """Seeing a thing later must not name it here, since that would tell which of several unseen things it was."""
        self.heard.append(settle(state, join(parts)))
