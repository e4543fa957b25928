"""From a name, a text or a bundle to one tree: read the layers, fill in spreadsheets, apply the variants."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import RulebookError
from ...grammar.tree_cache import collector_paused
from .errors import Findings, Refusal, UnreadableRulebook, start_of
from .extensions import with_needed_extensions
from .file_sources import BundleStore, DiskStore, Store
from .formers import Formers
from .headers import stacked_header
from .outline import Outline
from .patching import Patcher, without_patches
from .reader import Layer, Reader
from .removals import with_removals_answered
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
    return _from_disk(DiskStore(overlay), name, variants, for_play)


def rulebook_from_text(text: str, name: str = "rules.rules") -> Rulebook:
    """Loads a game, or a variant of a bundled one. It has no folder, and so no includes or spreadsheets."""
    store = DiskStore()
    return rulebook_from_store(store, store.hold(text, name), ())


def rulebook_from_bundle(bundle: Bundle) -> Rulebook:
    return rulebook_from_store(BundleStore(bundle), bundle.root, bundle.variants)


def files_to_watch(name: Given, variants: Sequence[Given] = ()) -> frozenset[Path]:
    """The real path of every file that loading reads or finds missing, however badly it goes."""
    store = DiskStore()
    with suppress(RulebookError):
        _from_disk(store, name, variants)
    return frozenset(store.paths.values())


def _from_disk(store: DiskStore, name: Given, variants: Sequence[Given], for_play: bool = False) -> Rulebook:
    if isinstance(variants, str | PathLike):
        raise TypeError("variants must be a list of names or paths, not a single one")
    root = _find(store, name)
    rulebook = rulebook_from_store(store, root, [_find(store, variant, root) for variant in variants], for_play)
    return evolve(
        rulebook, paths={store.name(key): store.paths[key] for key in rulebook.bundle.names if key in store.paths}
    )


def _find(store: DiskStore, given: Given, stacked_on: str = "") -> str:
    try:
        return store.find(given, stacked_on=stacked_on)
    except Refusal as refusal:
        raise UnreadableRulebook([refusal.at(start_of(fspath(given)))]) from None


def rulebook_from_store(store: Store, root: str, variants: Sequence[str], for_play: bool = False) -> Rulebook:
    findings = Findings()
    reader = Reader(store, findings, for_play)
    layers = reader.read_stack(root, variants)
    header = stacked_header(layers, findings)
    sheets = Sheets(reader, layers, findings)
    with collector_paused():
        declarations, inherited = _stack(layers, sheets, findings)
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
        readings=sheets.by_source,
        restocked=tuple(findings.restocked),
    )


def _stack(layers: Sequence[Layer], sheets: Sheets, findings: Findings) -> tuple[list[nodes.Node], frozenset[str]]:
    """The declarations as the variants leave them, and the names of the inherited scenarios."""
    game, *variants = layers
    formers = Formers(findings)
    declarations = without_patches(formers.taken_from(sheets.fill(game)), game, findings)
    if not variants and not formers.waiting:
        return declarations, frozenset()
    outline = Outline(declarations, layer=game)
    formers.plant(outline, game)
    for variant in variants:
        Patcher(variant, findings).apply(formers.taken_from(sheets.fill(variant)), outline)
        formers.plant(outline, variant)
    formers.settle()
    if not variants:
        return outline.closed(), frozenset()
    inherited = frozenset(
        slot.name
        for slot in outline
        if isinstance(slot.node, nodes.Scenario) and slot.layer and not all(map(slot.layer.builds_on, layers))
    )
    return with_removals_answered(outline, with_needed_extensions(declarations, outline.closed())), inherited
