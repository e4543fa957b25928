"""`bones show`: prints a rulebook with its variants applied."""

import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from ....grammar.diagnostics import harmless
from ....interpreter import SetupError
from ....interpreter.loading.listing import NothingToList, listing
from ....interpreter.loading.markdown import markdown
from ...text.warnings import show_warnings
from ..arguments import AsJson, RulesName, SetOptions, Variants, print_json
from ..syntax_trees import apply_settings, read_rulebook

Part = Annotated[str | None, typer.Argument(metavar="[NAME]", help="Show only this declaration, Owner.member or card.")]
AsMarkdown = Annotated[bool, typer.Option("--markdown", help="Write a readable rulebook and card list instead.")]


def command(
    name: RulesName,
    part: Part = None,
    variants: Variants = None,
    settings: SetOptions = None,
    as_markdown: AsMarkdown = False,
    as_json: AsJson = False,
) -> None:
    """Print the rules with all variants applied, noting the file that each part came from."""
    if as_markdown and part is not None:
        raise SetupError("--markdown writes the whole rulebook, so it takes no NAME")
    rulebook, warnings = apply_settings(read_rulebook(name, variants), settings)
    show_warnings(warnings)
    try:
        text = markdown(rulebook) if as_markdown else listing(rulebook, part)
    except NothingToList as error:
        raise SetupError(str(error)) from None
    if as_json:
        titles = [header.title for header in rulebook.variants]
        print_json({"game": rulebook.header.title, "variants": titles, "name": part, "text": text})
        return
    if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # the system's code page may lack some characters
    print(harmless(text).rstrip("\n"))
