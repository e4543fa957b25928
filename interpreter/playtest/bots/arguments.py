"""The arguments of a strategy: reads those in a bot's name, and makes some up for tools that play every strategy."""

import re
from collections.abc import Callable, Sequence
from itertools import islice, product
from operator import itemgetter

from ....grammar.diagnostics import did_you_mean
from ... import ir
from ...game.bot_names import as_argument, split_outside_brackets, unquoted
from ...game.errors import SetupError
from ...game.rules import Rules
from ...runtime import limits
from ...runtime.model import Arguments, Strategy, Value
from ...runtime.values import EnumValue

Samples = tuple[Sequence[Value], ...]
"""For each parameter of a strategy, some arguments to try. `None` leaves one to its default."""

_NAMED = re.compile(r"(\w+)\s*=(.*)", re.DOTALL)
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_MOST_LISTED = 20


class _Unreadable(Exception):
    pass


def strategy_named(rules: Rules, text: str) -> Strategy | None:
    """The strategy for a text such as `plus(Scribe, most = 2)`, or `None` if no strategy has that name."""
    name, bracket, rest = text.strip().partition("(")
    declared = rules.engine.program.strategies.get(name.strip())
    if declared is None:
        return None
    try:
        if bracket and not rest.endswith(")"):
            raise _Unreadable("its arguments must end with ')'.")
        arguments = _arguments(rules.engine.program, declared, rest[:-1])
    except _Unreadable as problem:
        raise SetupError(f"the bot {text!r} cannot play: {problem}".strip()) from None
    strategy = rules.compiled.strategies[declared.name]
    return strategy.given(arguments) if arguments else strategy


def _arguments(program: ir.Program, strategy: ir.Strategy, text: str) -> Arguments:
    parameters = {parameter.name: parameter for parameter in strategy.parameters}
    usage = f"It is {strategy.heading}." if parameters else "It takes none."
    parts = [part.strip() for part in split_outside_brackets(text, ",")]
    given: dict[ir.Parameter, Value] = {}
    for place, part in enumerate(parts if parts[-1] else parts[:-1]):
        if named := _NAMED.fullmatch(part):
            if named[1] not in parameters:
                raise _Unreadable(f"it has no parameter '{named[1]}'. {did_you_mean(named[1], parameters) or usage}")
            parameter, part = parameters[named[1]], named[2].strip()
        elif place < len(parameters):
            parameter = strategy.parameters[place]
        else:
            raise _Unreadable(f"{part!r} is one argument too many. {usage}")
        if parameter in given:
            raise _Unreadable(f"'{parameter.name}' is given twice.")
        if not part:
            raise _Unreadable(f"the value for '{parameter.name}' is missing. {usage}")
        given[parameter] = _value(strategy, parameter, unquoted(part))
    if missing := [each.name for each in strategy.parameters if each not in given and each not in program.defaults]:
        raise _Unreadable(f"it needs {' and '.join(map(repr, missing))}, as in {_example(program, strategy)}.")
    return tuple(map(given.get, strategy.parameters))


def _value(strategy: ir.Strategy, parameter: ir.Parameter, text: str) -> Value:
    wanted, name = parameter.type, parameter.name
    if wanted is ir.NUMBER:
        if not re.fullmatch(r"[+-]?[0-9]{1,19}", text) or not limits.SMALLEST <= int(text) <= limits.LARGEST:
            raise _Unreadable(f"'{name}' needs a whole number of at most 64 bits, not {text!r}.")
        return int(text)
    if wanted is ir.FLAG:
        return _FLAGS[_among(list(_FLAGS), text, f"'{name}' cannot be {text!r}")]
    if isinstance(wanted, ir.Enum):
        word = text.removeprefix(f"{wanted.name}.")
        return wanted.words[_among(list(wanted.words), word, f"there is no {wanted} {text!r}")]
    if names := strategy.names.get(parameter):
        return _among(names.known, text, f"no {names.kind} is called {text!r}")
    return text


def _among(known: Sequence[str], text: str, problem: str) -> str:
    """The known name that a text stands for. Its capitals matter only if they tell two names apart."""
    alike = [text] if text in known else [name for name in known if name.casefold() == text.casefold()]
    if len(alike) == 1:
        return alike[0]
    listed = f"It can be: {', '.join(known[:_MOST_LISTED])}{', …' if len(known) > _MOST_LISTED else '.'}"
    raise _Unreadable(f"{problem}. {did_you_mean(text, known) or listed}")


def samples(program: ir.Program, strategy: ir.Strategy) -> Samples:
    return tuple((None,) if each in program.defaults else _tried(strategy, each) for each in strategy.parameters)


def _tried(strategy: ir.Strategy, parameter: ir.Parameter) -> Sequence[Value]:
    if parameter.type is ir.NUMBER:
        return 1, 2, 3
    if parameter.type is ir.FLAG:
        return True, False
    if isinstance(parameter.type, ir.Enum):
        return tuple(parameter.type.words.values())
    names = strategy.names.get(parameter)
    return names.known if names and names.known else ("text",)


def sampled(options: Samples, pick: Callable[[Sequence[Value]], Value] = itemgetter(0)) -> Arguments:
    """One argument for each parameter. By default it is the first of its samples."""
    return tuple(pick(values) if len(values) > 1 else values[0] for values in options)


def _example(program: ir.Program, strategy: ir.Strategy) -> str:
    return _name(strategy, sampled(samples(program, strategy)))


def bot_name(program: ir.Program, strategy: Strategy) -> str:
    """A strategy with its arguments, as it is written after `--bot`."""
    return _name(program.strategies[strategy.name], strategy.arguments)


def _name(strategy: ir.Strategy, arguments: Arguments) -> str:
    given = [(each, value) for each, value in zip(strategy.parameters, arguments, strict=True) if value is not None]
    written = [f"{each.name}=" * (each.place != place) + _written(value) for place, (each, value) in enumerate(given)]
    return f"{strategy.name}({', '.join(written)})" if written else strategy.name


def _written(value: Value) -> str:
    if isinstance(value, EnumValue):
        return value.name
    return as_argument(value) if isinstance(value, str) else str(value).lower()


def example_bots(rules: Rules) -> list[str]:
    """A bot's name for each strategy, with an argument for each parameter that needs one."""
    program = rules.engine.program
    return [_example(program, strategy) for strategy in program.strategies.values()]


def example_strategies(rules: Rules, most: int = 1) -> list[Strategy]:
    """Each strategy with up to `most` sets of its sample arguments."""
    program, compiled = rules.engine.program, rules.compiled
    return [
        compiled.strategies[name].given(arguments)
        for name, strategy in program.strategies.items()
        for arguments in islice(product(*samples(program, strategy)), most)
    ]
