"""A shrunk game as a story and a save, and saves as cases to try first next time."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from attrs import frozen

from ....grammar.diagnostics import RulebookError
from ...game.errors import SaveError, SetupError
from ...game.game import Game
from ...game.history import Reseed, noting
from ...game.records import Record
from ...game.rules import Rules
from ...game.saves import document, heading, read_document, write_atomically
from ...runtime.chance import Chance
from ...runtime.errors import RuleError
from ...runtime.loop import advance
from ..narration import story
from .case import Case, Turn, laid_out, take_turn
from .faults import Fault
from .luck import luck_giving
from .plans import Setup, Space
from .reproduce import Judge, Shown

_LUCKS_TRIED = 100


@frozen
class Finding:
    """A fault, or a `possible` line come true, with the game that shows it if there is one."""

    fault: Fault
    decisions: int | None = None
    """The choices of the game, the last of which shows it."""
    setup: Setup | None = None
    story: tuple[str, ...] = ()
    next_step: str = ""
    """What to do in the saved game to see it."""
    save: Path | None = None
    known: bool = False
    """A save from an earlier run still showed it."""


def tell(judge: Judge, shown: Shown, folder: Path | None, known: bool = False) -> Finding:
    """With a folder, writes a save there that opens just before the last choice."""
    fault, case = shown
    try:
        game = laid_out(judge.rules, case.setup, case.seed)
    except RulebookError:
        return Finding(fault, 0, case.setup, (), "It comes while the components are laid out.")
    for turn in case.turns[:-1]:
        take_turn(game, turn, [])
    lines = _story(game, case.turns[-1])
    if case.decisions:
        lucky = _bring_the_luck(judge, game, case)
        step = _next_step(game, case.turns[-1], lucky)
    else:
        step = "It comes before the first decision."
    path = folder and folder / f"{_slug(judge.rules.title)}-{_file_name(fault)}.json"
    if path:
        what = f"This shows that '{fault.name}' is possible." if fault.sort == "possible" else fault.text
        kept = {"name": fault.name, "sort": fault.sort, "line": fault.line, "last": _entry(case.turns[-1])}
        game.notes = {"message": f"{what}\n{step}", "fault": kept | {"decisions": case.decisions}}
        _write(path, document(game) if case.decisions else _at_the_start(game, case))
    return Finding(fault, case.decisions, case.setup, tuple(lines), step, path, known)


def _story(before: Game, last: Turn) -> list[str]:
    with suppress(RuleError):
        after = before.clone()
        take_turn(after, last, [])
        return story(after)
    with suppress(RuleError):
        if before.past is not None:
            return [*story(before), f"Player {before.state.seat + 1}: {_label(before, last)}"]
    return []


def _label(game: Game, turn: Turn) -> str:
    try:
        return game.choices[turn.place].label
    except RuleError:
        return f"choice {turn.place + 1}"


def _next_step(game: Game, last: Turn, lucky: bool) -> str:
    step = f'To see it, Player {game.state.seat + 1} chooses "{_label(game, last)}"'
    luck = ", ".join(str(outcome) for _, outcome in last.outcomes)
    return f"{step}." if lucky else f"{step}, and chance must give: {luck}."


def _bring_the_luck(judge: Judge, game: Game, case: Case) -> bool:
    """Sets the game's luck so that the last choice alone shows the fault, where that can be done."""
    last, played = case.turns[-1], case._replace(turns=case.turns[:-1])

    def shows(luck: int) -> bool:
        twin = game.clone()
        twin.state.luck = luck
        judge.attend(twin)
        again = judge.go_on(twin, played, [last._replace(outcomes=())])
        return again is not None and (again.case.turns[-1] == last or not exactly)

    if not last.outcomes:
        return True
    exactly, random = True, Random(0)  # the very outcomes that the story tells, before any others that will do
    luck = next(filter(shows, _lucks_for(game, last)), None)
    if luck is None and judge.in_every_step:
        exactly = False
        luck = next(filter(shows, (random.getrandbits(64) for _ in range(_LUCKS_TRIED))), None)
    if luck not in (None, game.state.luck):
        game.act(Reseed(luck or 0))
    return luck is not None


def _lucks_for(game: Game, turn: Turn) -> Iterator[int]:
    yield game.state.luck
    state, met, places = game.state.clone(), list[tuple[Chance, int]](), (place for place, _ in turn.outcomes)
    state.oracle = noting(lambda _state, _chance, lucky: next(places, lucky), met)
    with suppress(RuleError):
        advance(state, state.options[turn.place])
    if (
        luck := luck_giving([(place, len(chance.outcomes)) for chance, place in met[: len(turn.outcomes)]])
    ) is not None:
        yield luck


def _at_the_start(game: Game, case: Case) -> Record:
    """There is no decision before the fault, so the save opens after it, or else says why it cannot."""
    try:
        take_turn(game, case.turns[0], [])
        return document(game)
    except RuleError:
        return heading(game.rules, game.start) | {"steps": [_entry(case.turns[0])], "notes": game.notes}


def _entry(turn: Turn) -> Record:
    act = {"start": True} if turn.choice is None else {"choice": turn.choice}
    return act | {"chance": [outcome for _, outcome in turn.outcomes]}


def _write(path: Path, saved: Record) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(f"{path.parent}: cannot keep saves here: {error.strerror}") from None
    write_atomically(path, json.dumps(saved) + "\n")


def _file_name(fault: Fault) -> str:
    file, _, line = fault.line.rpartition(":")
    return "-".join(filter(None, [_slug(fault.name), file and _slug(Path(file).stem), line]))


def _slug(text: str) -> str:
    return re.sub(r"\W+", "_", text.lower()).strip("_")[:60] or "_"


def known_cases(rules: Rules, space: Space, folder: Path) -> Iterator[tuple[Fault, Case]]:
    """The failures of earlier runs that this run could have met. Any other file in the folder is passed over."""
    for path in sorted(folder.glob(f"{_slug(rules.title)}-*.json")):
        with suppress(SaveError, SetupError, AttributeError, LookupError, TypeError, ValueError):
            saved = read_document(path)
            kept, options = saved["notes"]["fault"], saved["options"]
            entries = [*saved["steps"], *([kept["last"]] if kept["decisions"] else ())]
            turns = [_turn(entry) for entry in entries if "start" in entry or "choice" in entry]
            changed = {
                name: options[name]
                for name in rules.options
                if options.get(name, rules.options[name]) != rules.options[name]
            }
            rules.with_options(changed)
            fits = saved["players"] in space.players and changed.keys() <= space.options.keys()
            if fits and turns and kept["sort"] in ("invariant", "free"):
                fault = Fault(kept["sort"], str(kept["name"]), str(kept["line"]))
                yield fault, Case(Setup(int(saved["players"]), changed), int(saved["seed"]), turns)


def _turn(entry: Record) -> Turn:
    choice = dict(entry["choice"]) if "choice" in entry else None
    return Turn(0, choice, tuple((0, outcome) for outcome in entry.get("chance", ())))
