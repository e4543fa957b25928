"""What `bones solve` found, as text."""

from textwrap import fill

from ....interpreter.playtest.balance.solving.solver import Share, Solution
from ....interpreter.playtest.plurals import counted
from .formatting import outward, say, table

_CHOICES_SHOWN = 20
_WIDTH = 100
_SHORTFALLS = {
    "memory": "The game is too large: its positions do not fit in {memory:,} MB. Raise that cap with --memory, or make "
    "the game smaller with --set. A track that only ever grows, such as a count of turns, makes any game too large.",
    "work": "The game is too large: going through its choices and outcomes takes more work than a cap of {memory:,} MB "
    "allows. Raise that cap with --memory, or make the game smaller with --set.",
    "chance": "The game is too large: the dice and draws between two decisions have too many outcomes to go through.",
    "cycles": "The game can go round in cycles for so long that its value could not be narrowed any further.",
    "interrupted": "It was stopped before it had finished.",
}
_SAME_RESULTS = {"nobody": "Nobody ever wins this game", "everyone": "Everyone wins every game that ends"}
_MARKING_A_TEAM = (
    ", so the seats are given equal shares. If the players are a team, write each win as `end game won by players`, "
    "and name no other winners. The report then gives the team's chance."
)


def progress(found: int, valued: int, used: float) -> str:
    if valued:
        return f"Valuing: {min(valued, found):,} of {counted(found, 'position')}"
    return f"Exploring: {counted(found, 'position')}, in {used:.0%} of the memory allowed"


def shortfall(solution: Solution) -> str:
    return fill(f"Not solved. {_SHORTFALLS[solution['shortfall'] or ''].format(memory=solution['memory'])}", _WIDTH)


def draw(solution: Solution) -> None:
    positions = counted(solution["positions"], "position")
    looked = f"all {positions}" if solution["every_position"] else f"{positions} looked at"
    pace = f"{solution['seconds']:.2f} s {'natively' if solution['engine'] == 'native' else 'in Python'}"
    say(f"{solution['title']}: {counted(solution['players'], 'player')}, {looked}, {pace}\n")
    if solution["complete"]:
        say(_verdict(solution))
    else:
        say(shortfall(solution))
    first = solution["seats"][0]
    if (first["low"], first["high"]) == (0, 1):
        return
    heading = "Chance of winning" if solution["cooperative"] else "Win share"
    table(("Seat", heading), [(str(seat["seat"]), _share(seat)) for seat in solution["seats"]])
    choices = sorted(solution["first_choices"], key=lambda choice: -choice["low"] - choice["high"])
    if len(choices) > 1:
        rows = [(each["label"], _share(each), "best" * each["best"]) for each in choices[:_CHOICES_SHOWN]]
        table((f"Seat {solution['first_seat']}'s first choice", heading, ""), rows, left=(0, 2))
        if len(choices) > len(rows):
            say(f"… and {len(choices) - len(rows):,} more (--json lists them)")


def _verdict(solution: Solution) -> str:
    if winners := solution["always_won_by"]:
        return fill(_SAME_RESULTS[winners] + _MARKING_A_TEAM, _WIDTH)
    first = solution["seats"][0]
    share = first["low"] if first["low"] == first["high"] else None
    if share in (0, 1) and solution["cooperative"]:
        return "With best play, the game is always won." if share else "The game cannot be won."
    if share in (0, 1):
        return f"With best play, seat {1 if share else 2} wins."
    if share == 0.5 and not solution["cooperative"]:
        return "With best play, the game is even: it is drawn, or each seat wins as often as the other."
    return "Solved. With best play:"


def _share(share: Share) -> str:
    if share["win_share"] is not None:
        return f"{share['win_share']:.4%}"
    return " to ".join(f"{end:.4%}" for end in outward((share["low"], share["high"]), 6))
