"""Where each deck's cards came from, and how many there are."""

from attrs import frozen

from ...grammar import nodes
from ...grammar.diagnostics import harmless
from ...grammar.sheets.report import listed, quoted
from ...grammar.spreadsheets import Reading
from ...interpreter import Rules
from ...interpreter.checker.definitions import Zone
from ...interpreter.loading.errors import Restocked


@frozen
class DeckSource:
    """The part of a deck that one file gives, or one sheet of a workbook."""

    file: str
    cards: int
    reading: Reading | None
    """Nothing for tables and entries in a rulebook."""


@frozen
class DeckSummary:
    name: str
    sources: tuple[DeckSource, ...]
    restocked: Restocked | None = None

    @property
    def cards(self) -> int:
        return sum(source.cards for source in self.sources)


def summarise_decks(rules: Rules) -> list[DeckSummary]:
    return [_summary(rules, zone) for zone in rules.engine.program.zones if zone.node.sort == "deck"]


def _summary(rules: Rules, deck: Zone) -> DeckSummary:
    counts = {part.span.source: 0 for part in deck.node.contents if isinstance(part, nodes.Table) and part.sheet}
    for card in deck.cards:
        counts[card.span.source] = counts.get(card.span.source, 0) + card.copies
    readings = rules.rulebook.readings
    sources = tuple(DeckSource(source.name, cards, readings.get(source)) for source, cards in counts.items())
    restocked = next((each for each in rules.rulebook.restocked if each.sheet.source in counts), None)
    return DeckSummary(f"{deck.kind}.{deck.name}" if deck.kind else deck.name, sources, restocked)


def deck_record(deck: DeckSummary) -> dict[str, object]:
    record = {"name": deck.name, "cards": deck.cards, "sources": [_source_record(source) for source in deck.sources]}
    if (stock := deck.restocked) is None:
        return record
    return record | {"unused_scripts": list(stock.unused_scripts), "borrowed_scripts": dict(stock.borrowed_scripts)}


def _source_record(source: DeckSource) -> dict[str, object]:
    reading = source.reading or Reading("", 1, (), ())
    return {
        "file": source.file,
        "sheet": reading.sheet or None,
        "cards": source.cards,
        "renamed_columns": {field: title for title, field in reading.renamed},
        "skipped_columns": list(reading.skipped_columns),
        "skipped_rows": list(reading.skipped_rows),
    }


def deck_lines(deck: DeckSummary) -> list[str]:
    head = f"deck {deck.name}: {deck.cards} card{'s' * (deck.cards != 1)}"
    if len(deck.sources) == 1:
        lines = [f"{head} from {_origin(deck.sources[0])}", *_remarks(deck.sources[0], "  ")]
    else:
        lines = [head]
        for source in deck.sources:
            lines += [f"  {source.cards} from {_origin(source)}", *_remarks(source, "    ")]
    if stock := deck.restocked:
        lines += [f"  {quoted(name)} has the script of {quoted(script)}" for name, script in stock.borrowed_scripts]
        if stock.unused_scripts:
            lines.append(f"  scripts left out, since no row has them: {listed([*map(quoted, stock.unused_scripts)])}")
    return [*map(harmless, lines)]


def _origin(source: DeckSource) -> str:
    return f"{source.file}, sheet '{source.reading.sheet}'" if source.reading and source.reading.sheet else source.file


def _remarks(source: DeckSource, indent: str) -> list[str]:
    if (reading := source.reading) is None:
        return []
    remarks = {
        "read": ", ".join(f"{quoted(title)} as {field}" for title, field in reading.renamed),
        "columns left out:": listed([*map(quoted, reading.skipped_columns)]),
        "rows left out:": listed([*map(str, reading.skipped_rows)]),
    }
    return [f"{indent}{label} {remark}" for label, remark in remarks.items() if remark]
