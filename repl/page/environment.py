"""Fills templates, with every value escaped, so that a rulebook's text stays text."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from ...grammar.diagnostics import harmless


@cache
def environment(package: str) -> Environment:
    """Finds templates in the `templates/` folder of this package, and then among the shared ones."""
    return Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _without_controls(value: object) -> object:
    """Escaping lets through the characters that reverse the text after them. Markup, a subclass, is left alone."""
    return harmless(value) if type(value) is str else value
