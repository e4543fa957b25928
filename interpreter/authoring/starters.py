"""`bones new`: the text of a starter game or variant."""

import os
import textwrap
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from ...grammar import nodes
from ...grammar.printer import print_declaration, print_expression
from .. import ir
from ..game.errors import SetupError
from ..game.game import Rules
from ..loading import Rulebook
from ..loading.library import bundled_files

_WIDTH = 110
_MAX_LINES = 16
_MAX_NAMES = 24


def starter_game(path: Path) -> str:
    text = Path(__file__).with_name("starter.rules").read_text(encoding="utf-8")
    return text.replace('"Starter"', quoted_title(path), 1)


def starter_variant(path: Path, base: Rules) -> str:
    """A variant that plays like its base. It has one harmless example rule, and changes to try in its comments."""
    program = base.engine.program
    events = sorted(program.events.values(), key=lambda event: -len(event.rules))
    busiest = max((event for event in events if isinstance(event, ir.Phase)), key=lambda phase: len(phase.actions))
    phase = busiest if busiest.actions else program.events["main"]
    prefix = _unused_prefix(path, program)
    header = variant_header(path, base, "Say here what is different.")
    guide = [
        "## Lines that start with a single # are changes to try: take the # away.",
        "## Give this file to `bones check`, `bones test` and `bones play`. `bones show` prints all the rules.",
    ]
    sections = [guide, _options(program), _decks(program), _defines(program), _events(events), _rules(program)]
    blocks = [header, *("\n".join(lines) for lines in sections if lines), _example_rule(prefix, phase.name)]
    return "\n\n".join(blocks) + "\n"


def variant_header(path: Path, base: Rules, description: str) -> str:
    return f"variant {quoted_title(path)} of {_quoted(_base_name(base.rulebook, path))}\n  {_quoted(description)}"


def _example_rule(prefix: str, phase: str) -> str:
    return textwrap.dedent(f"""\
        ## A working rule with its checks, to change or delete. `bones simulate` reports each metric.
        track {prefix}_count = 0

        rule {prefix}_counts: before {phase}
          add 1 to {prefix}_count

        metric {prefix}_total = {prefix}_count

        invariant {prefix}_has_counted: after {phase}
          expect {prefix}_count > 0

        scenario {prefix}_starts_at_nothing
          expect {prefix}_count is 0""")


def _options(program: ir.Program) -> list[str]:
    options = [value for value in program.values.values() if isinstance(value, ir.Option)]
    lines = [f"# set {option.name} to {print_expression(option.node.default)}" for option in options]
    notes = map(_option_note, options)
    return _section("Options.", _aligned(zip(lines, notes, strict=True), "# "))


def _option_note(option: ir.Option) -> str:
    if option.low is not None:
        return f"{option.low} to {option.high}. {option.description}"
    return f"{', '.join(option.values)}. {option.description}" if option.values else option.description


def _decks(program: ir.Program) -> list[str]:
    decks = [zone for zone in program.zones if zone.kind is None and zone.node.sort == "deck"]
    rows = ((deck, card) for deck in decks for card in deck.cards if card.cells and not card.entries)
    shortest = min(rows, key=lambda pair: len(pair[1].cells), default=None)
    example: list[str] = []
    if shortest is not None:
        deck, card = shortest
        cells = {name: cell.text for name, cell in card.cells.items() if cell.text}
        if "name" in cells:
            cells["name"] = f"Another {cells['name']}"
        header, row = (nodes.Row(tuple(map(nodes.Cell, texts))) for texts in (cells, cells.values()))
        addition = nodes.Zone("deck", deck.node.name, None, contents=(nodes.Table(header, (row,)),))
        example = _commented(nodes.Extend(addition))
    return _named("Decks, to add cards to", [deck.name for deck in decks]) + example


def _defines(program: ir.Program) -> list[str]:
    members = [member for kind in program.thing.family() if not kind.is_entry for member in kind.members.values()]
    values = [*members, *program.values.values(), *program.functions.values()]
    defines = [value for value in values if isinstance(value, ir.Define) and value.overrides is None]
    defines.sort(key=lambda define: (define.name != "score", define.kind is not None))
    paths = [f"{define.kind}.{define.name}" if define.kind else define.name for define in defines]
    for define, path in zip(defines, paths, strict=True):
        owner = nodes.Name(path.partition(".")[0]) if "." in path else None
        example = _commented(nodes.Replace(define.node, owner))
        if len(example) <= 2 and len(example[0]) <= _WIDTH:
            return _named("Defines, to replace or modify", paths) + example
    return _named("Defines, to replace or modify", paths)


def _events(by_use: Sequence[ir.Event]) -> list[str]:
    events = [event for event in by_use if "." not in event.name][:_MAX_LINES]
    lines = _aligned(((f"##   {_signature(event)}", event.description) for event in events), "")
    if more := len(by_use) - len(events):
        lines.append(f"##   and {more} more")
    example = [f"# rule my_rule: after {events[0].name}", '#   say "My rule ran."']
    return _section("Phases and actions. A rule can run before, instead of or after each.", lines + example)


def _signature(event: ir.Event) -> str:
    values = [*(event.phases[0].parameters if isinstance(event, ir.Action) and event.phases else ()), *event.parameters]
    return f"{event.name}({', '.join(value.name for value in values)})" if values else event.name


def _rules(program: ir.Program) -> list[str]:
    names = [name for name in program.rules if "." not in name]
    return _named("Rules, to replace or remove", names) + [f"# remove rule {name}" for name in names[:1]]


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"## {title}", *lines] if lines else []


def _named(title: str, names: Sequence[str]) -> list[str]:
    more = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
    text = f"{title}: {', '.join(names[:_MAX_NAMES])}{more}."
    return textwrap.wrap(text, _WIDTH, initial_indent="## ", subsequent_indent="##   ") if names else []


def _aligned(pairs: Iterable[tuple[str, str]], mark: str) -> list[str]:
    """Appends a note to each line, with all the notes starting in the same column."""
    rows = list(pairs)
    width = min(max((len(line) for line, _ in rows), default=0), _WIDTH // 2)
    notes = (textwrap.shorten(note, _WIDTH - width, placeholder=" …") for _, note in rows)
    return [f"{line:{width}}  {mark}{note}" if note else line for (line, _), note in zip(rows, notes, strict=True)]


def _commented(declaration: nodes.Declaration) -> list[str]:
    return [f"# {line}" for line in print_declaration(declaration).splitlines()]


def _base_name(base: Rulebook, variant: Path) -> str:
    """What the variant's header calls its base: a bundled name, or a path from the variant's folder."""
    file = base.paths[(base.variants or [base.header])[-1].span.source.name]
    for name, path in bundled_files().items():
        if path == file:
            return name
    if file.suffix != ".rules":
        raise SetupError(f"a variant's base must be named with .rules at the end, and '{file.name}' is not")
    try:
        return Path(os.path.relpath(file, variant.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return file.as_posix()


def _unused_prefix(path: Path, program: ir.Program) -> str:
    """A prefix for the variant's names that the base does not use, so that two starter variants can be stacked."""
    words = "".join(letter if f"_{letter}".isidentifier() else " " for letter in path.stem.lower()).split()
    stem = "_".join(words) if "_".join(words).isidentifier() else "_".join(["my", *words])
    taken = [*program.values, *program.rules, *program.invariants, *program.scenarios, *program.possibles]
    taken += [*program.metrics, *program.strategies, *program.boards]
    stems = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return next(each for each in stems if not any(name.startswith(f"{each}_") for name in taken))


def quoted_title(path: Path) -> str:
    words = path.stem.replace("_", " ").replace("-", " ").split()
    title = " ".join(word[0].upper() + word[1:] for word in words) or "Untitled"
    return print_declaration(nodes.Header(title)).removeprefix("game ")


def _quoted(text: str) -> str:
    return print_expression(nodes.Text((text,)))
