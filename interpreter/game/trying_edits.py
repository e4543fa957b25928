"""Tries a seat's edit on a copy of the game, so that one which would tell the seat a secret is refused.

The guards stop an edit from reading a secret. An edit can also act on one: it can turn a card up, or run the rules,
which read what they like. That is fair if the edit goes through, since the log then shows it. An edit that fails leaves
no trace, so once it has acted on a secret, whether it fails must not depend on what came of that.
"""

from collections.abc import Iterator, Sequence

from attrs import define

from .. import ir
from ..runtime.built_ins import items, play
from ..runtime.errors import RuleError
from ..runtime.loop import run
from ..runtime.model import Routine, State, Thing, Watcher, Zone
from ..runtime.secrets import Unseen, sees
from .engine import Engine
from .history import edit_frame

_ACTING = (ir.Move, ir.MoveEach, ir.Deal, ir.Draw, ir.Reveal, ir.Destroy, ir.Do)
_UNCONDITIONAL = (*_ACTING, ir.Shuffle, ir.Set, ir.Add, ir.Subtract, ir.For, ir.Repeat)
_FIXED = (ir.Literal, ir.ReadOption, ir.ReadLocal, ir.ReadZone, ir.MakeList, ir.Narrow, ir.Default)
_AMONG_PLAYERS = (items.first, items.last, items.item, play.next_player, play.previous_player)


def try_edit(engine: Engine, state: State, text: str, seat: int, luck: int) -> None:
    """Raises `Unseen` if the seat may not make the edit, and otherwise whatever error the edit has."""
    code = engine.compile_statements(state, text, guarded=True)
    watcher = _SecretsTouched(seat, _looks_after_acting(engine.program, engine.checked_statements(state, text)))
    trial = state.clone()
    trial.watcher, trial.viewer, trial.luck = watcher, seat, luck
    try:
        run(trial, edit_frame(trial, code))
    except RuleError:
        if watcher.touched:
            raise Unseen from None
        raise


@define(eq=False)
class _SecretsTouched(Watcher):
    seat: int
    is_refused: bool
    touched: bool = False

    def _touch(self, is_secret: bool) -> None:
        self.touched |= is_secret
        if is_secret and self.is_refused:
            raise Unseen

    def leaving(self, state: State, thing: Thing, zone: Zone, by_place: bool) -> None:
        self._touch(not sees(state, self.seat, thing))

    def revealed(self, state: State, thing: Thing, viewers: int) -> None:
        self._touch(True)

    def track_revealed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, viewers: int) -> None:
        self._touch(True)

    def entered(self, state: State, routine: Routine) -> None:
        self._touch(state.compiled.has_secrets)


def _looks_after_acting(program: ir.Program, block: ir.Block) -> bool:
    return not all(_is_blind(program, node) for node in _after_acting(block))


def _after_acting(block: Sequence[ir.Statement]) -> Iterator[ir.Statement]:
    """The statements that may run after one that acts on things or runs the rules."""
    for place, node in enumerate(block):
        if any(isinstance(each, _ACTING) for each in ir.statements_in((node,))):
            if isinstance(node, ir.If):
                for body in (*(branch.body for branch in node.branches), node.otherwise):
                    yield from _after_acting(body)
            elif isinstance(node, ir.For | ir.Repeat) and getattr(node, "condition", None) is None:
                yield from ir.statements_in(node.body)
            elif isinstance(node, ir.Loop):
                yield node
            yield from ir.statements_in(tuple(block[place + 1 :]))
            return


def _is_blind(program: ir.Program, node: ir.Statement) -> bool:
    """Whether a statement does the same wherever the things are and whatever the tracks hold."""
    operands = [part for part in ir.children(node) if isinstance(part, ir.Expression)]
    if isinstance(node, ir.Change):
        operands = [node.value, *(part for part in ir.children(node.target) if isinstance(part, ir.Expression))]
    elif isinstance(node, ir.For) and isinstance(node.source.type, ir.ZoneOf):
        return False
    return isinstance(node, _UNCONDITIONAL) and all(_is_fixed(program, part) for part in ir.walk(*operands))


def _is_fixed(program: ir.Program, node: ir.Node) -> bool:
    match node:
        case ir.ReadGame():
            return node.name == "players"
        case ir.CallBuiltIn():
            return node.function.body in _AMONG_PLAYERS and node.type is program.player
        case ir.CallDefine():
            define = node.define
            if define.modifiers or define.overridden or define.recursive:
                return False
            parts = ir.walk(*program.define_code[define])
            return all(isinstance(part, ir.Give) or _is_fixed(program, part) for part in parts)
    return isinstance(node, _FIXED)
