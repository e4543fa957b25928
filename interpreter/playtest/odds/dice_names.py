"""Looks up dice by the names that a player reads: a die's own name, or the name of a card or piece that has one."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ....grammar.diagnostics import did_you_mean
from ... import ir
from ...checker.unit_code import code_of
from ...game.errors import SetupError
from ...game.rules import Rules
from ...runtime.fields import field_value
from ...runtime.model import Player, State, Thing
from ...runtime.secrets import field_viewers, viewers
from ...runtime.values import Die
from ...session.narration import reading, sees, told

Dice = tuple[Die, ...]
_MOST_LISTED = 12


def playable_dice(program: ir.Program) -> list[Die]:
    """The declared dice that play can use: those on a card, and those named by code that `main` can reach."""
    given = [value for card in program.card_code.values() for value in card.fields.values()]
    given += (value for card in program.card_code.values() for _, values in card.abilities for value in values)
    code = [*ir.walk(*(value for value in given if not isinstance(value, ir.Printed)))]
    code += (node for unit in program.played() for node in code_of(program, unit))
    values = [each.value for each in [*given, *code] if isinstance(each, ir.Printed | ir.Literal)]
    found = {item for value in values for item in (value if isinstance(value, tuple) else [value])}
    return [die for die in program.dice.values() if die in found]


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").replace("\u2019", "'").split())


class DiceNames:
    """The names that one seat can use.

    A thing that the seat can see gives the dice that it has now. Any other gives the dice that it was set up with, so
    that no secret is revealed.
    """

    def __init__(self, rules: Rules, state: State, seat: int | None) -> None:
        self._rules, self._state, self._seat = rules, state, seat

    def of_thing(self, thing: Thing, state: State | None = None) -> dict[str, Dice]:
        """A thing's dice, by the name of the field that holds them."""
        seat, state = self._seat, state or self._state
        found = {}
        for field in thing.kind.fields:
            value = field_value(state, thing, field)
            dice = value if isinstance(value, tuple) else (value,)
            is_readable = not field.private or sees(seat, field_viewers(state, thing, field))
            if dice and all(isinstance(die, Die) for die in dice) and is_readable:
                found[field.name.replace("_", " ")] = dice
        return found

    def in_sight(self, thing: Thing) -> bool:
        return isinstance(thing, Player) or sees(self._seat, viewers(self._state, thing))

    @cached_property
    def _things(self) -> dict[str, list[dict[str, Dice]]]:
        """For each name, the dice of every thing that has that name."""
        seen: dict[str, list[dict[str, Dice]]] = {}
        for thing in filter(self.in_sight, _all_things(self._state)):
            dice = self.of_thing(thing)
            shown = [reading(told(self._state, thing), self._seat)] if dice else []
            for name in dict.fromkeys([thing.name, *shown]):
                seen.setdefault(name, []).append(dice)
        table, printed = self._rules.initial_state(len(self._state.players)), dict[str, list[dict[str, Dice]]]()
        for thing in _all_things(table):
            printed.setdefault(thing.name, []).append(self.of_thing(thing, table))
        return printed | seen

    @cached_property
    def _meanings(self) -> dict[str, list[Dice]]:
        """Every accepted way to name some dice, with all the dice that it could mean."""
        found: dict[str, list[Dice]] = {}
        for name, things in self._things.items():
            for field, dice in (pair for thing in things for pair in thing.items()):
                for written in name, f"{name}'s die", f"{name}'s {field}":
                    found.setdefault(_folded(written), []).append(dice)
        for name, things in self._things.items():  # "X's die" means X's field `die`, if it has one
            if own := [thing["die"] for thing in things if "die" in thing]:
                found[_folded(f"{name}'s die")] = own
        for name, die in self._rules.compiled.dice.items():
            found[_folded(name)] = found[_folded(name).removesuffix(" die") + " dice"] = [(die,)]
        return found

    def __contains__(self, text: str) -> bool:
        return _folded(text) in self._meanings

    def __iter__(self) -> Iterator[str]:
        return iter(self._meanings)

    def __getitem__(self, text: str) -> Dice:
        if text not in self:
            raise SetupError(self._unknown(text))
        meanings = self._meanings[_folded(text)]
        if len({tuple(die.faces for die in dice) for dice in meanings}) == 1:
            return meanings[0]
        name = _folded(text).removesuffix("'s die")
        if fields := [each for each in self.offers() if _folded(each).startswith(f"{name}'s ")]:
            raise SetupError(f"{text!r} could be several dice. Say which: {', '.join(fields)}.")
        raise SetupError(f"several things are called {text!r}, and their dice differ. Name one by an expression.")

    def offers(self) -> list[str]:
        """The names to suggest: the playable dice, and the things that have dice."""
        found = [*map(str, playable_dice(self._rules.engine.program))]
        for name, things in self._things.items():
            fields = dict.fromkeys(field for thing in things for field in thing)
            found += [name] if len(fields) == 1 else (f"{name}'s {field}" for field in fields)
        return [*dict.fromkeys(found)]

    def listing(self) -> str:
        """Sentences that list the dice, for the end of an error message."""
        dice = [*map(str, playable_dice(self._rules.engine.program))]
        others = [name for name in self.offers() if name not in dice]
        listed = ", ".join(dice[:_MOST_LISTED] + ["…"] * (len(dice) > _MOST_LISTED))
        parts = [f"The dice are: {listed}."] * bool(dice)
        return " ".join(parts + [f"A thing that has a die goes by its name, such as {name}." for name in others[:1]])

    def _unknown(self, text: str) -> str:
        for name in self._things:
            if _folded(name) == _folded(text):
                return f"{name} has no die."
        offers = {_folded(name): name for name in self.offers()}
        starting = [name for key, name in offers.items() if f" {_folded(text)}" in f" {key}"]
        hint = f"Did you mean '{starting[0]}'?" if starting else did_you_mean(text[:60], offers.values())
        return " ".join(filter(None, [f"nothing that has a die is called {text[:60]!r}.", hint, self.listing()]))


def _all_things(state: State) -> Iterable[Thing]:
    return [*state.players, *(thing for zone in state.zones() for thing in state.contents[zone.index])]
