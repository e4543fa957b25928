"""Checks the options and cards' numbers that a caller sets, which are Python values or texts from a command line."""

from collections.abc import Mapping
from typing import SupportsIndex

from ...grammar.diagnostics import did_you_mean
from ...grammar.spreadsheets import column_key
from ..runtime import limits
from ..runtime.model import CompiledRules, Option, Printed, Setting
from .card_numbers import CardNumber, CardNumbers
from .errors import SetupError

_FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def settle_options(compiled: CompiledRules, given: Mapping[str, object]) -> dict[str, Setting]:
    """Checks the given options and adds the defaults of the rest. Enum values and rows are given by name."""
    for name in given:
        find_option(compiled, name)
    return {name: _plain(option, given.get(name, option.default)) for name, option in compiled.options.items()}


def settle_numbers(numbers: CardNumbers, given: Mapping[str, object]) -> dict[str, int]:
    """Checks the settings of cards' numbers, and gives them their standard names. A later one holds."""
    settled: dict[str, int] = {}
    for name, value in given.items():
        number = numbers.find(name)
        for earlier in [each for each in settled if numbers.find(each).places.items() <= number.places.items()]:
            del settled[earlier]
        settled[number.name] = _card_number(number, value)
    return settled


def names_a_number(name: object) -> bool:
    """Whether a setting is for a card's number and not for an option, whose name cannot have a dot."""
    return isinstance(name, str) and "." in name


def find_option(compiled: CompiledRules, name: str, numbers: CardNumbers | None = None) -> Option:
    if name not in compiled.options:
        if numbers and (hint := numbers.hint_for(str(name))):
            raise SetupError(f"there is no option {name!r}. {hint}")
        known = f"The options are: {', '.join(compiled.options)}." if compiled.options else "These rules have none."
        raise SetupError(f"there is no option {name!r}. {did_you_mean(str(name), compiled.options) or known}")
    return compiled.options[name]


def runtime_options(compiled: CompiledRules, options: Mapping[str, Setting]) -> dict[str, Printed]:
    """Takes the result of `settle_options`, and replaces each name with the enum value or card that it stands for."""

    def held(option: Option, value: Setting) -> Printed:
        if isinstance(value, list | tuple):
            return tuple(option.values[name] for name in value)
        return option.values.get(value) if isinstance(value, str) and option.sort != "text" else value

    return {name: held(option, options[name]) for name, option in compiled.options.items()}


def _plain(option: Option, value: object) -> Setting:
    match value:
        case int() | str() if option.sort == "number" and not isinstance(value, bool):
            return _number(option, value)
        case bool() if option.sort == "flag":
            return value
        case str() if option.sort == "flag" and value.strip().casefold() in _FLAGS:
            return _FLAGS[value.strip().casefold()]
        case str() if option.sort == "text" and value.isprintable():
            return value
        case None | "" | "none" if option.sort in ("row", "rows") and value not in option.values:
            return None if option.sort == "row" else []
        case str() if option.sort in ("enum", "row"):
            return _named(option, value)
        case str() | list() | tuple() if option.sort == "rows":
            parts = value if not isinstance(value, str) else [value] if value in option.values else value.split(",")
            names = [_named(option, str(part)) for part in parts]
            if len(set(names)) < len(names):
                raise SetupError(f"the option '{option.name}' names a row twice")
            return names
    wanted = {"number": "a whole number", "flag": "true or false", "text": "a plain text"}
    raise SetupError(f"the option '{option.name}' needs {wanted.get(option.sort, 'a name')}, not {value!r}")


def _whole_number(what: str, value: object) -> int:
    try:
        if isinstance(value, bool) or not isinstance(value, str | SupportsIndex):
            raise ValueError
        number = int(value)
    except ValueError:
        raise SetupError(f"{what} needs a whole number, not {value!r}") from None
    if not limits.SMALLEST <= number <= limits.LARGEST:
        raise SetupError(f"{what} passes the limit of 64 bits")
    return number


def _card_number(number: CardNumber, value: object) -> int:
    whole = _whole_number(f"'{number.name}'", value)
    if None in number.places.values():
        if whole < 0:
            raise SetupError(f"'{number.name}' cannot be less than 0")
        if number.among.deck.node.shape == "map" and whole != 1:
            raise SetupError(f"'{number.among.label}' is a place on a map, so it cannot have {whole} copies")
    return whole


def _number(option: Option, value: int | str) -> int:
    number = _whole_number(f"the option '{option.name}'", value)
    if option.low is not None and option.high is not None and not option.low <= number <= option.high:
        raise SetupError(
            f"the option '{option.name}' goes from {option.low} to {option.high}, so it cannot be {number}"
        )
    return number


def _named(option: Option, text: str) -> str:
    found = (
        text if text in option.values else next((n for n in option.values if column_key(n) == column_key(text)), None)
    )
    if found is None:
        hint = did_you_mean(text, option.values) or f"It can be: {', '.join(list(option.values)[:20])}."
        raise SetupError(f"the option '{option.name}' cannot be {text!r}. {hint}")
    return found
