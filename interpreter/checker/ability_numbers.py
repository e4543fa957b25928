"""Names the numbers in a card's abilities, such as the 2 of `thick hide 2`, for `with` and `--set`."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from .. import ir


class AbilityNumber(NamedTuple):
    ability: int
    """Its place among the card's abilities."""
    argument: int


def ability_numbers(
    code: ir.CardCode, kind: ir.Kind, type_of: Callable[[ir.Parameter], ir.Type]
) -> dict[str, AbilityNumber]:
    """A number has its ability's name, and then its parameter's if there are several.

    If a member of the kind or an earlier number has that name, `_2` is added.
    """
    found: dict[str, AbilityNumber] = {}
    for place, (ability, _) in enumerate(code.abilities):
        numbers = [each for each in ability.parameters if type_of(each) is ir.NUMBER]
        for parameter in numbers:
            stem = ability.name if len(numbers) == 1 else f"{ability.name}_{parameter.name}"
            names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
            name = next(name for name in names if name not in (*found, "name", "copies") and not kind.member(name))
            found[name] = AbilityNumber(place, ability.parameters.index(parameter))
    return found
