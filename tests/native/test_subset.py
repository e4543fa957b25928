"""The runtime keeps to the subset of Python that docs/native.md states. A failure here names the line that does not."""

import inspect
import pkgutil
from importlib import import_module
from types import FunctionType

import pytest

from rulebones.interpreter import runtime
from rulebones.interpreter.backends.wasm import prelude
from rulebones.interpreter.backends.wasm.prelude.declaring import INSTRUCTIONS, REPLACEMENTS
from rulebones.interpreter.backends.wasm.translator import SubsetError, translate

NEVER_NATIVE = {
    "built_ins.declaring": "runs when it is imported",
    "declaring": "runs when it is imported",
    "errors": "words the errors that hand a job over",
    "locating": "finds the line of such an error",
    "sites": "reads Python's stack",
    "memory": "has a stand-in in the prelude",
    "recursion": "serves the compiler",
    "setup": "runs before a job",
    "views": "serves people",
}


def functions_in(package):
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if found.name.removeprefix(f"{package.__name__}.") not in NEVER_NATIVE:
            module = import_module(found.name)
            members = [*vars(module).values()]
            members += [
                getattr(each, "fget", each) for cls in members if inspect.isclass(cls) for each in vars(cls).values()
            ]
            yield from (each for each in members if is_written_in(module, each))


def is_written_in(module, member):
    return isinstance(member, FunctionType) and member.__code__.co_filename == module.__file__


def test_every_function_that_a_job_could_reach_is_translated():
    functions = [each for package in (runtime, prelude) for each in functions_in(package)]
    for function in functions:
        if function not in REPLACEMENTS and function not in INSTRUCTIONS and function.__name__ != "__hash__":
            translate(function)
    assert len(functions) > 400


def with_block(items: list[int]) -> None:
    with open("file"):
        items.clear()


def with_float(number: int) -> int:
    return number * 0.5


def with_library(items: list[int]) -> object:
    return map(abs, items)


def with_method(text: str) -> str:
    return text.zfill(3)


def with_generator(items: list[int]) -> object:
    yield items


@pytest.mark.parametrize("function", [with_block, with_float, with_library, with_method, with_generator])
def test_code_outside_the_subset_is_named_by_its_line(function):
    lines, first = inspect.getsourcelines(function)
    with pytest.raises(SubsetError) as raised:
        translate(function)
    assert str(raised.value).startswith(f"{__file__}:{first + 1}: ") and lines[1].rstrip() in str(raised.value)
