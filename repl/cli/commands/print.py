"""`bones print`: writes one HTML page with a game's rules and cards, which a browser prints at true size."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from attrs import evolve

from ....interpreter import Rules
from ....interpreter.authoring.printing import PrintRun, print_run
from ....interpreter.playtest.plurals import counted
from ...page.pictures import Pictures
from ...printing import Paper, PrintPage
from ...text.warnings import show_warnings
from ...text.wrapping import wrapped_for
from ..arguments import AsJson, RulesName, SetOptions, Variants, load_rules, print_json
from ..json_records import diagnostic_record
from ..page_files import check_page_file
from ..reports.formatting import say
from ..reports.simulate_csv import replacing

Out = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Where to write the page. By default, NAME_print.html.")
]
Players = Annotated[
    int | None, typer.Option("--players", metavar="N", help="The number of players. By default, enough cards for any.")
]
Changed = Annotated[bool, typer.Option("--changed", help="Print only the cards that a variant or --set changes.")]
Decks = Annotated[list[str] | None, typer.Option("--deck", metavar="DECK", help="Print only this deck's cards.")]
PaperOption = Annotated[Paper, typer.Option(case_sensitive=False, help="The paper to ask the browser for.")]
NoBacks = Annotated[bool, typer.Option("--no-backs", help="Leave out the backs, to print on one side.")]
NoRules = Annotated[bool, typer.Option("--no-rules", help="Leave out the pages of rules.")]


def command(
    name: RulesName,
    out: Out = None,
    variants: Variants = None,
    settings: SetOptions = None,
    players: Players = None,
    changed: Changed = False,
    decks: Decks = None,
    paper: PaperOption = Paper.either,
    no_backs: NoBacks = False,
    no_rules: NoRules = False,
    as_json: AsJson = False,
) -> None:
    """Write one HTML page to print and cut out: the rules, then every card with its copies and its back."""
    rules = load_rules(name, variants, settings)
    out = out or _default_file(rules, changed)
    check_page_file(out, "what is printed")
    run = print_run(rules, players, decks or (), changed)
    page = PrintPage(run, Pictures(rules.rulebook), paper, not no_rules, not no_backs)
    with replacing(out) as scratch:
        scratch.write_text(page.html(), encoding="utf-8", errors="replace", newline="\n")
    # A missing picture cannot change a result, but here it matters.
    show_warnings([*rules.warnings, *(evolve(each, cosmetic=False) for each in run.warnings)])
    if as_json:
        print_json(_record(out, run, page))
    else:
        say(wrapped_for(sys.stdout, "\n".join(_summary(out, run, page))))


def _default_file(rules: Rules, changed: bool) -> Path:
    """It is named after the last variant, so that a variant's page does not replace its game's."""
    header = (rules.rulebook.header, *rules.rulebook.variants)[-1]
    return Path(f"{Path(header.span.source.name).stem}_{'changed' if changed else 'print'}.html")


def _summary(out: Path, run: PrintRun, page: PrintPage) -> list[str]:
    lines = [f"{item.name} ({item.note}): {item.text}" for item in run.changes or ()]
    if not page.sheets:
        why = "The game has no cards" if run.changes is None else "There are no cards to print"
        return [*lines, f"Wrote {out}. {why}, so it has only the {'rules' if run.changes is None else 'changes'}."]
    counts = f"{counted(page.card_count, 'card')} for {run.players}, on {counted(len(page.sheets), 'sheet')}"
    sides = ", on both sides, flipping on the long edge" if page.with_backs else ""
    return [*lines, f"Wrote {out}: {counts}.", f"Open it in a browser, and print it at 100%{sides}."]


def _record(out: Path, run: PrintRun, page: PrintPage) -> dict[str, object]:
    changes = run.changes and [{"name": each.name, "deck": each.note, "text": each.text} for each in run.changes]
    return {
        "path": str(out),
        "pages": page.page_count,
        "sheets": len(page.sheets),
        "first_card_page": page.first_card_page if page.sheets else None,
        "cards": [{"name": c.name, "deck": c.deck, "copies": c.copies, "back": c.back.title} for c in run.cards],
        "changes": changes,
        "warnings": [diagnostic_record(each) for each in run.warnings],
    }
