"""Turns a shrunk case into a story and a save, and reads such saves back as cases for the next run to try first."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from ....grammar.diagnostics import RulebookError
from ...game.errors import SaveError, SetupError
from ...game.game import Game
from ...game.history import Pending
from ...game.records import Record
from ...game.rules import Rules
from ...game.saves import heading, read_document, write_atomically
from ...runtime.errors import RuleError
from ...session.narration import story
from .case import Case, RecordedOutcome, Turn, laid_out, take_turn
from .culprits import Culprit, culprit_of
from .faults import RULE_ERROR, Fault
from .leaks import other_game
from .plans import GameSetup, PlanSpace
from .reproduce import Reproduction


@frozen
class Finding:
    """A fault, or a `possible` line that came true, with the game that shows it if there is one."""

    fault: Fault
    decisions: int | None = None
    """The number of choices in the game. The last one shows the fault."""
    setup: GameSetup | None = None
    story: tuple[str, ...] = ()
    next_step: str = ""
    """What to do in the saved game to see it."""
    save: Path | None = None
    known: bool = False
    """A save from an earlier run shows the same fault."""
    other_story: tuple[str, ...] = ()
    other_save: Path | None = None
    """For a leak, the game that differs only in what the seat has not seen, and that it can tell from this one."""
    bot: str | None = None
    """For a rule error in a strategy, the bot that meets it."""


def make_finding(
    rules: Rules, shown: Reproduction, folder: Path | None, known: bool = False, step_limit: int | None = None
) -> Finding:
    """Replays a case to get its story. Given a folder, it also writes a save.

    The save opens just before the last choice, or just after it if the fault is in code that only reads the game.
    """
    fault, case = shown
    try:
        game = laid_out(rules, case.setup, case.seed)
    except RulebookError:
        return Finding(fault, 0, case.setup, (), "It comes while the components are laid out.")
    game.state.step_limit = step_limit or game.state.step_limit
    for turn in case.turns[:-1]:
        take_turn(game, turn, [])
    last = case.turns[-1]
    lines, other = _story(game, last), None
    if fault.deal is not None:
        after = game.clone()
        take_turn(after, last, [])
        other = other_game(after, *fault.deal)
    culprit = None
    if fault.name == RULE_ERROR and (blamed := _blamed(fault, game, case)):
        game, culprit = blamed
        step = culprit.next_step
    elif case.decisions:
        step = f'To see it, Player {game.state.seat + 1} chooses "{_label(game, last)}".'
        if last.choice is not None and last.outcomes:
            game.act(Pending(last.choice, tuple(outcome.saved for outcome in last.outcomes)))
    else:
        step = "It comes before the first decision."
    path = folder and folder / f"{_slug(rules.title)}-{_file_name(fault)}.json"
    if path:
        what = f"This shows that '{fault.name}' is possible." if fault.sort == "possible" else fault.text
        kept = {"name": fault.name, "sort": fault.sort, "line": fault.line, "last": None if culprit else _entry(last)}
        game.notes = {"message": f"{what}\n{step}", "fault": kept | {"decisions": case.decisions}}
        _write(path, game.document() if case.decisions or culprit else _at_the_start(game, case))
    finding = Finding(fault, case.decisions, case.setup, tuple(lines), step, path, known, bot=culprit and culprit.bot)
    if other is None:
        return finding
    if other_path := path and path.with_stem(f"{path.stem}-other"):
        other.notes = {"message": f"This is the other game, at the point where the two differ.\n{fault.text}"}
        _write(other_path, other.document())
    return evolve(finding, other_story=tuple(story(other)), other_save=other_path)


def _blamed(fault: Fault, before: Game, case: Case) -> tuple[Game, Culprit] | None:
    """The game after the case's last turn, and what meets the rule error there, unless play itself does."""
    after = before.clone()
    try:
        take_turn(after, case.turns[-1], [])
    except RuleError:
        return None
    culprit = culprit_of(fault, after)
    return culprit and (after, culprit)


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


def _at_the_start(game: Game, case: Case) -> Record:
    """The save for a fault before the first decision. If that is a rule error, opening the save reports it."""
    try:
        take_turn(game, case.turns[0], [])
        return game.document()
    except RuleError:
        return heading(game.rules.rulebook, game.start) | {"steps": [_entry(case.turns[0])], "notes": game.notes}


def _entry(turn: Turn) -> Record:
    act = {"start": True} if turn.choice is None else {"choice": turn.choice}
    return act | {"chance": [outcome.saved for outcome in turn.outcomes]}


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


def known_cases(rules: Rules, space: PlanSpace, folder: Path) -> Iterator[tuple[Fault, Case]]:
    """The saved failures of earlier runs whose players and options this run allows. Other files are ignored."""
    for path in sorted(folder.glob(f"{_slug(rules.title)}-*.json")):
        with suppress(SaveError, SetupError, AttributeError, LookupError, TypeError, ValueError):
            saved = read_document(path)
            kept, options = saved["notes"]["fault"], saved["options"]
            entries = [*saved["steps"], *([kept["last"]] if kept["decisions"] and kept["last"] else ())]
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
                yield fault, Case(GameSetup(int(saved["players"]), changed), int(saved["seed"]), turns)


def _turn(entry: Record) -> Turn:
    choice = dict(entry["choice"]) if "choice" in entry else None
    return Turn(0, choice, tuple(RecordedOutcome(0, outcome) for outcome in entry.get("chance", ())))
