"""The secrets that a replay has decided, and which of them to decide otherwise when it is refuted."""

from collections.abc import Sequence

from attrs import define

from ..generator import Generator
from ..model import Cell, Player, Thing, Value
from ..values import EnumValue, Roll
from .appearances import Looks
from .flow import NONE
from .knowledge import Outcome

_MOST_SUSPECTS, _MOST_OUTCOMES = 48, 400


@define(eq=False)
class Options:
    """The outcomes that a secret is decided among."""

    places: Sequence[int]
    things: Sequence[Thing | None]
    """The unseen thing in each. It is empty if none has one."""
    values: Sequence[Value]
    """What is rolled, picked or chosen, by place. It is empty for a draw."""

    def outcome(self, index: int) -> Outcome:
        place = self.places[index]
        return Outcome(place, self.things[index] if self.things else None, self.values[place] if self.values else None)

    def nearest(self, wish: Outcome, looks: Looks) -> int:
        """The index of the outcome that is nearest to a wish, or `NONE`."""
        if not self.things:
            return wish.place if isinstance(self.places, range) and 0 <= wish.place < len(self.places) else NONE
        best, best_merit, word = NONE, 0, word_for(wish.value)
        for index, thing in enumerate(self.things):
            place = self.places[index]
            merit = int(place == wish.place)
            if wish.thing is not None:
                is_alike = thing is not None and looks.of(thing) == looks.of(wish.thing)
                merit = 0 if thing is None or not is_alike else 1 + merit + 2 * int(thing.id == wish.thing.id)
            elif word and self.values:
                merit = 1 + merit if word_for(self.values[place]) == word else 0
            if merit > best_merit:
                best, best_merit = index, merit
        return best


@define(eq=False)
class Guess:
    """A secret that a replay decided. Guesses form a linked list."""

    earlier: "Guess | None"
    key: int
    step: int
    outcome: Outcome
    options: Options


def list_of(guess: Guess | None) -> list[Guess]:
    """The guesses, latest first."""
    found: list[Guess] = []
    while guess is not None:
        found.append(guess)
        guess = guess.earlier
    return found


@define(eq=False)
class Repair:
    guess: Guess
    outcome: Outcome


def repairs(latest: Guess | None, found: str, expected: str, named: str, generator: Generator) -> list[Repair]:
    """Changes that may put a refuted replay right, the likeliest last. Trying at random would take far longer.

    Where `expected` was due, the replay showed `found`. A secret that reads as `found` may have been shown there, as
    dice are when a cup is lifted. Or one may have been tested against what the last choice `named`, as a ship is by a
    shot.
    """
    shown: list[Repair] = []
    tested: list[Repair] = []
    open_to_it: list[Repair] = []
    for guess in [each for each in list_of(latest) if each.options.values][:_MOST_SUSPECTS]:
        options, word = guess.options, word_for(guess.outcome.value)
        if not word or len(options.places) > _MOST_OUTCOMES:
            continue
        words = [word_for(options.values[place]) for place in options.places]
        if _begins_with(found, word):
            due = [index for index, each in enumerate(words) if each != word and _begins_with(expected, each)]
            if due:
                shown.append(Repair(guess, options.outcome(due[generator.below(len(due))])))
        if word == named:
            tested.append(Repair(guess, options.outcome(generator.below(len(words)))))
        elif named and named in words:
            repair = Repair(guess, options.outcome(words.index(named)))
            open_to_it.insert(generator.below(len(open_to_it) + 1), repair)
    likeliest = shown + tested + open_to_it
    likeliest.reverse()
    return likeliest


def word_for(value: object) -> str:
    """How a simple value is written, or an empty text."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Player):
        return value.name
    return str(value) if isinstance(value, int | str | Roll | EnumValue | Cell) else ""


def _begins_with(text: str, word: str) -> bool:
    return bool(word) and text[: len(word)] == word and not (len(text) > len(word) and text[len(word)] in "0123456789")
