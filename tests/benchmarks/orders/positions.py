"""Turns to search, taken from adventures as they are played."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

from attrs import frozen

from rulebones.interpreter import Game, Rules, load
from rulebones.interpreter.playtest.bots.players import bot_named

PROBE = Path(__file__).with_name("probe.rules")
SHARE_OF_TURNS = 0.1
"""Neighbouring turns are much alike, so most are passed over."""
ENRICHED_ROLLS = 3


@frozen
class Position:
    name: str
    game: Game
    before_roll: bool
    """The search is of the steps up to the roll, and not of the roll."""


def probed(rulebook: str = "too_many_bones", variants: tuple[str, ...] = ()) -> Rules:
    return load(rulebook, variants=[*variants, str(PROBE)])


def asking(game: Game) -> str:
    """The innermost phase or action of the decision."""
    return next(entry.routine.name for entry in game.state.entries() if entry.routine.sort in ("phase", "action"))


def positions(rulebooks: list[Rules], first_seed: int) -> Iterator[Position]:
    """Without end. Seeds go round the party sizes, then three veterans and a random player, then the rulebooks."""
    for seed in count(first_seed):
        yield from adventure(rulebooks[seed // 3 % len(rulebooks)], seed)


def adventure(rules: Rules, seed: int) -> Iterator[Position]:
    size, bot_name = 1 + seed % 4, "random" if seed % 5 == 4 else "veteran"
    table = rules.with_options({"party_size": size, "party_wipe": "fails_encounter"})
    game, bot, random = table.start(1, seed), bot_named(table, bot_name), Random(seed)
    turns = count(1)
    while not game.over:
        if asking(game) == "probe_pause":
            name = f"seed {seed} turn {next(turns)}"
            if random.random() < SHARE_OF_TURNS:
                yield from positions_of_turn(game, name, bot, Random(name))
        game.choose(game.choices[bot(game, random)])


def positions_of_turn(game: Game, name: str, bot, random: Random) -> Iterator[Position]:
    """The turn and its roll, each as it was met and enriched."""
    turn = "gearloc_turn.gearloc"
    for kind, enrich in (("played", ""), ("enriched", f"do probe_enrich({turn}, [before_roll, any_time])\n")):
        start = edited(game, f"{enrich}do probe_one_die({turn})")
        start.choose("start")
        if not start.over and asking(start) in ("loot_step", "move_gearloc"):
            yield Position(f"{name} {kind} start", start, before_roll=True)
    for number, kind in enumerate(["played", *["enriched"] * ENRICHED_ROLLS]):
        enrich = f"do probe_enrich({turn}, [after_roll])" if number else ""
        rolled = edited(game, f"roll {number} of d6 as stirred\n{enrich}" if number else "")  # other luck for each
        while not rolled.over and asking(rolled) != "resolve_roll":
            if enrich and asking(rolled) == "move_gearloc":
                rolled.edit("set gearloc.dex to count(probe_dice)")
                aims = [choice for choice in rolled.choices if choice.action == "attack_foe"]
                rolled.choose(random.choice(aims) if aims else "defend")
            else:
                rolled.choose(rolled.choices[bot(rolled, random)])
        if not rolled.over:
            yield Position(f"{name}.{number} {kind} roll", rolled, before_roll=False)


def edited(game: Game, statements: str) -> Game:
    copy = game.clone()
    copy.edit(f"set probing to true\n{statements}".strip())
    return copy
