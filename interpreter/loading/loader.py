"""Loads a rulebook from a name, a text or a bundle: reads its files and spreadsheets, and applies its variants."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import RulebookError
from ...grammar.parser import parse_file
from ...grammar.source import Source
from ...grammar.tree_cache import collector_paused
from .errors import FileUnavailable, LoadFindings, UnreadableRulebook, start_of
from .extensions import with_needed_extensions
from .file_sources import BundleFiles, DiskFiles, FileSource
from .former_members import FormerMembers
from .headers import stacked_header
from .outline import Outline
from .packs import Packs
from .patching import Patcher, without_patches
from .reader import Layer, RulebookReader
from .removals import with_removed_queries_folded
from .rulebook import Bundle, Rulebook
from .sheets import Sheets

Given = str | PathLike[str]


def load_rulebook(
    name: Given, variants: Sequence[Given] = (), *, overlay: Mapping[Path, str] | None = None, for_play: bool = False
) -> Rulebook:
    """Loads a bundled name, a file or a folder, with variants stacked on it. `overlay` is an editor's unsaved text.

    Mistakes are left in the result's `diagnostics`; `RulebookError` is raised only when there is no tree at all.
    `for_play` leaves the scenarios empty, which is quicker.
    """
    return _from_disk(DiskFiles(overlay), name, variants, for_play)


def rulebook_from_text(text: str, name: str = "rules.rules") -> Rulebook:
    """Loads a game, or a variant of a bundled one. It has no folder, and so no includes or spreadsheets."""
    files = DiskFiles()
    rulebook = rulebook_from_files(files, files.hold(text, name), ())
    return evolve(rulebook, homes=_homes(files, rulebook.bundle))


def rulebook_from_bundle(bundle: Bundle) -> Rulebook:
    return rulebook_from_files(BundleFiles(bundle), bundle.root, bundle.variants)


def with_lines(rulebook: Rulebook, lines: Source) -> Rulebook:
    """Applies some lines of a variant to the tree alone, so the result is for printing and not for saves."""
    findings, outline = LoadFindings(), Outline(rulebook.declarations)
    patches = parse_file(lines).declarations
    Patcher(Layer(lines.name, rulebook.header, patches, None), findings).apply(patches, outline)
    if findings.diagnostics:
        raise RulebookError(findings.diagnostics)
    return evolve(
        rulebook, declarations=tuple(node for node in outline.closed() if isinstance(node, nodes.Declaration))
    )


def files_to_watch(name: Given, variants: Sequence[Given] = ()) -> frozenset[Path]:
    """The real path of every file that loading reads or finds missing, even if loading fails."""
    files = DiskFiles()
    with suppress(RulebookError):
        _from_disk(files, name, variants)
    return frozenset(files.paths.values())


def _from_disk(files: DiskFiles, name: Given, variants: Sequence[Given], for_play: bool = False) -> Rulebook:
    if isinstance(variants, str | PathLike):
        raise TypeError("variants must be a list of names or paths, not a single one")
    root = _find(files, name)
    rulebook = rulebook_from_files(files, root, [_find(files, variant, root) for variant in variants], for_play)
    paths = {files.name(key): files.paths[key] for key in rulebook.bundle.names if key in files.paths}
    return evolve(rulebook, paths=paths, homes=_homes(files, rulebook.bundle))


def _homes(files: DiskFiles, bundle: Bundle) -> dict[str, Path]:
    keys: list[str] = []
    for key in (bundle.root, *bundle.variants):
        lineage = [key]
        while (base := bundle.bases.get(lineage[-1])) and base not in lineage:
            lineage.append(base)
        keys += [each for each in reversed(lineage) if each not in keys]
    return {key: files.paths[key].parent for key in keys if key in files.paths}


def _find(files: DiskFiles, given: Given, stacked_on: str = "") -> str:
    try:
        return files.find(given, stacked_on=stacked_on)
    except FileUnavailable as unavailable:
        raise UnreadableRulebook([unavailable.at(start_of(fspath(given)))]) from None


def rulebook_from_files(files: FileSource, root: str, variants: Sequence[str], for_play: bool = False) -> Rulebook:
    findings = LoadFindings()
    reader = RulebookReader(files, findings, for_play)
    layers = reader.read_stack(root, variants)
    header = stacked_header(layers, findings)
    sheets, packs = Sheets(reader, layers, findings), Packs(layers, findings)
    with collector_paused():
        declarations, inherited = _stack(layers, sheets, packs, findings)
        declarations = packs.with_places(declarations)
    if findings.lost_a_file:
        findings.doubtful_names |= {*reader.words(), "main"}
    return Rulebook(
        header,
        tuple(node for node in declarations if isinstance(node, nodes.Declaration)),
        reader.bundle(root, variants, sheets.by_place),
        tuple(layer.header for layer in layers[1:]),
        inherited,
        tuple(dict.fromkeys(findings.diagnostics)),
        frozenset(findings.doubtful_names),
        base_files=frozenset(node.span.source.name for node in layers[0].declarations if len(layers) > 1),
        sheet_decks=sheets.by_source,
        replaced_decks=tuple(findings.replaced_decks),
        columns_read=packs.columns_read,
    )


def _stack(
    layers: Sequence[Layer], sheets: Sheets, packs: Packs, findings: LoadFindings
) -> tuple[list[nodes.Node], frozenset[str]]:
    """The declarations as the variants leave them, and the names of the inherited scenarios."""
    game, *variants = layers
    formers = FormerMembers(findings)
    declarations = without_patches(formers.taken_from(packs.written_out(sheets.fill(game))), game, findings)
    if not variants and not formers.waiting:
        return declarations, frozenset()
    outline = Outline(declarations, layer=game)
    formers.insert(outline, game)
    for variant in variants:
        Patcher(variant, findings).apply(formers.taken_from(packs.written_out(sheets.fill(variant))), outline)
        formers.insert(outline, variant)
    formers.resolve()
    if not variants:
        return outline.closed(), frozenset()
    inherited = frozenset(
        slot.name
        for slot in outline
        if isinstance(slot.node, nodes.Scenario) and slot.layer and not all(map(slot.layer.builds_on, layers))
    )
    return with_removed_queries_folded(outline, with_needed_extensions(declarations, outline.closed())), inherited
