"""The decks in the report of `bones check`, as JSON and as text."""

from ....grammar.diagnostics import harmless
from ....grammar.sheets.report import listed, quoted
from ....grammar.spreadsheets import SheetDeck
from ....interpreter.authoring.deck_summaries import DeckSource, DeckSummary


def deck_record(deck: DeckSummary) -> dict[str, object]:
    record = {"name": deck.name, "cards": deck.cards, "sources": [_source_record(source) for source in deck.sources]}
    if (replaced := deck.replaced) is None:
        return record
    return record | {
        "unused_scripts": list(replaced.unused_scripts),
        "borrowed_scripts": dict(replaced.borrowed_scripts),
    }


def _source_record(source: DeckSource) -> dict[str, object]:
    sheet_deck = source.sheet_deck or SheetDeck("", 1, (), ())
    return {
        "file": source.file,
        "sheet": sheet_deck.sheet or None,
        "cards": source.cards,
        "renamed_columns": {field: title for title, field in sheet_deck.renamed},
        "skipped_columns": list(sheet_deck.skipped_columns),
        "skipped_rows": list(sheet_deck.skipped_rows),
    }


def deck_lines(deck: DeckSummary) -> list[str]:
    head = f"deck {deck.name}: {deck.cards} card{'s' * (deck.cards != 1)}"
    if len(deck.sources) == 1:
        lines = [f"{head} from {_origin(deck.sources[0])}", *_remarks(deck.sources[0], "  ")]
    else:
        lines = [head]
        for source in deck.sources:
            lines += [f"  {source.cards} from {_origin(source)}", *_remarks(source, "    ")]
    if replaced := deck.replaced:
        lines += [f"  {quoted(name)} has the script of {quoted(script)}" for name, script in replaced.borrowed_scripts]
        if replaced.unused_scripts:
            lines.append(
                f"  scripts left out, since no row has them: {listed([*map(quoted, replaced.unused_scripts)])}"
            )
    return [*map(harmless, lines)]


def _origin(source: DeckSource) -> str:
    return (
        f"{source.file}, sheet '{source.sheet_deck.sheet}'"
        if source.sheet_deck and source.sheet_deck.sheet
        else source.file
    )


def _remarks(source: DeckSource, indent: str) -> list[str]:
    if (sheet_deck := source.sheet_deck) is None:
        return []
    remarks = {
        "read": ", ".join(f"{quoted(title)} as {field}" for title, field in sheet_deck.renamed),
        "columns left out:": listed([*map(quoted, sheet_deck.skipped_columns)]),
        "rows left out:": listed([*map(str, sheet_deck.skipped_rows)]),
    }
    return [f"{indent}{label} {remark}" for label, remark in remarks.items() if remark]
