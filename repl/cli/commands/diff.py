"""`bones diff`: lists the differences between two rulebooks."""

from collections import Counter
from collections.abc import Iterator
from difflib import unified_diff
from typing import Annotated

import typer
from attrs import asdict

from ....grammar.diagnostics import harmless
from ....interpreter.loading.diff import Difference, diff
from ...text.warnings import show_warnings
from ..arguments import AsJson, print_json
from ..json_records import place_record
from ..syntax_trees import apply_settings, read_rulebook, warnings_of

First = Annotated[str, typer.Argument(metavar="RULES", help="The rules before the changes.")]
Second = Annotated[str | None, typer.Argument(metavar="[OTHER]", help="The rules after the changes. RULES by default.")]
Variants = Annotated[list[str] | None, typer.Option("--with", metavar="VARIANT", help="Stack a variant on OTHER.")]
SetOptions = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set an option or a card's number in OTHER.")
]
Brief = Annotated[bool, typer.Option("--brief", help="List the differences without showing their lines.")]


def command(
    first: First,
    second: Second = None,
    variants: Variants = None,
    settings: SetOptions = None,
    brief: Brief = False,
    as_json: AsJson = False,
) -> None:
    """List the rules, options and cards that were added, removed or changed, whatever the layout and comments."""
    if second is None and not variants and not settings:
        raise typer.BadParameter("name the rules to compare it with, or give --with or --set", param_hint="OTHER")
    old = read_rulebook(first)
    other = read_rulebook(second or first, variants) if second or variants else old
    new, warnings = apply_settings(other, settings)
    show_warnings(warnings if other is old else [*warnings_of(old), *warnings])
    found = diff(old, new)
    if as_json:
        print_json({"differences": [_record(difference) for difference in found]})
        return
    for difference in found:
        print(harmless("\n".join([_heading(difference), *([] if brief else [*_lines(difference), ""])])))
    counts = Counter(difference.change for difference in found)
    print(", ".join(f"{count} {change}" for change, count in sorted(counts.items())) or "No differences", end=".\n")


def _heading(difference: Difference) -> str:
    place = difference.after_place or difference.before_place
    name = "" if difference.name == difference.sort else f" {difference.name}"
    return f"{difference.change} {difference.sort}{name}" + (f"  ({place.source.name}:{place.line})" if place else "")


def _lines(difference: Difference) -> Iterator[str]:
    if difference.columns:
        for cell in difference.columns:
            yield f"    {cell.column}: {cell.before or '(blank)'} → {cell.after or '(blank)'}"
        return
    lines = list(unified_diff(difference.before.splitlines(), difference.after.splitlines(), n=2))
    for line in lines[3:]:  # skips the two file names and the first hunk's header
        yield "    …" if line.startswith("@@") else f"  {line[0]} {line[1:]}"


def _record(difference: Difference) -> dict[str, object]:
    return {
        "change": difference.change,
        "sort": difference.sort,
        "name": difference.name,
        "before": difference.before,
        "after": difference.after,
        "before_place": difference.before_place and place_record(difference.before_place),
        "after_place": difference.after_place and place_record(difference.after_place),
        "columns": [asdict(cell) for cell in difference.columns],
    }
