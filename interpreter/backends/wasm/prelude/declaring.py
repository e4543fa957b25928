"""How the prelude says what each of its functions is for."""

from collections.abc import Callable
from typing import TypeVar

Code = Callable[..., object]
Function = TypeVar("Function", bound=Code)

INSTRUCTIONS: dict[Code, str] = {}
REPLACEMENTS: dict[Code, Code] = {}
METHODS: dict[str, dict[type, Code]] = {}


def instruction(text: str) -> Callable[[Function], Function]:
    """The function is this WebAssembly, with each argument's word in place of `{0}`, `{1}` and so on, in that order."""

    def declare(function: Function) -> Function:
        INSTRUCTIONS[function] = text
        return function

    return declare


def replaces(*originals: Code) -> Callable[[Function], Function]:
    """Native code calls the function in place of these."""

    def declare(function: Function) -> Function:
        REPLACEMENTS.update(dict.fromkeys(originals, function))
        return function

    return declare


def method(name: str, *classes: type) -> Callable[[Function], Function]:
    """The function is a method of these built-in classes."""

    def declare(function: Function) -> Function:
        METHODS.setdefault(name, {}).update(dict.fromkeys(classes, function))
        return function

    return declare
