"""Reads the files of a stack of variants, within the limits, and splices in their includes."""

import ntpath
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.parser import decode_with_warnings, parse_for_play, parse_tolerantly
from ...grammar.source import Source, Span
from ...grammar.spreadsheets import SheetDeck
from .errors import FileUnavailable, LoadFindings, UnreadableRulebook, start_of
from .file_sources import KEEP_TOGETHER, FileSource
from .rulebook import Bundle

MAX_MEGABYTES = {".rules files": 1, "spreadsheets": 10}
MEGABYTE = 1024 * 1024
MAX_FILE_DEPTH = 32


@frozen(eq=False)
class Layer:
    """A game or one variant, with what it includes."""

    key: str
    header: nodes.Header
    declarations: tuple[nodes.Declaration, ...]
    base: "Layer | None"

    def builds_on(self, other: "Layer") -> bool:
        """Whether it is `other`, or a direct or indirect variant of it."""
        return self is other or (self.base is not None and self.base.builds_on(other))


@frozen
class _Parsed:
    key: str
    source: Source
    tree: nodes.File
    diagnostics: Sequence[Diagnostic]
    dropped_words: frozenset[str]


class _TooLarge(FileUnavailable):
    pass


class RulebookReader:
    def __init__(self, files: FileSource, findings: LoadFindings, for_play: bool = False) -> None:
        self.files = files
        self._parse_source = parse_for_play if for_play else parse_tolerantly
        self._findings = findings
        self._contents: dict[str, bytes | str] = {}
        self._bases: dict[str, str] = {}
        self._parsed: dict[str, _Parsed] = {}
        self._keys: dict[Source, str] = {}
        self._layers: dict[str, Layer] = {}
        self._spliced: set[str] = set()
        self._named: list[str] = []
        self._bytes_left = {sort: megabytes * MEGABYTE for sort, megabytes in MAX_MEGABYTES.items()}

    def read_stack(self, root: str, variants: Sequence[str]) -> list[Layer]:
        """The game, then each variant once, after its own bases."""
        tops = [self._named_by_user(key) for key in (root, *variants)]
        for file in reversed(self._chain(tops[0], stacked=False)):
            self._add_layer(file)
        for top in tops[1:]:
            if _header(top).base is None:
                hint = 'Only a file that starts `variant "Name" of "base"` can be stacked on other rules.'
                self._findings.add(Diagnostic(_header(top).span, f"'{top.source.name}' is not a variant", hint))
            for file in reversed(self._chain(top, stacked=True)):
                if _header(file).base:
                    self._add_layer(file)
        return list(self._layers.values())

    def bundle(self, root: str, variants: Sequence[str], decks: Mapping[str, SheetDeck]) -> Bundle:
        texts = {key: file.source.text.encode() for key, file in self._parsed.items()}
        shown = {key: self.files.name(key) for key in (*self._contents, *self._named)}
        names = {key: key.partition("/")[2] if _is_absolute(name) else name for key, name in shown.items()}
        return Bundle(texts, root, tuple(variants), self._bases, names, self.files.edition, decks)

    def words(self) -> set[str]:
        return {word for source in self._keys for word in re.findall(r"\w+", source.text)}

    def key_beside(self, span: Span, written: str, layer: str) -> str:
        """The key of a file that is named at `span`, in the layer whose key is `layer`."""
        written = written.replace("\\", "/")
        key = posixpath.normpath(posixpath.join(posixpath.dirname(self._keys[span.source]), written))
        if _is_absolute(written) or not key.startswith(posixpath.dirname(layer) + "/"):
            raise FileUnavailable(f"'{written}' is outside the rulebook's folder", KEEP_TOGETHER)
        self._named.append(key)
        return key

    def place(self, span: Span) -> str:
        """The `key:line` by which a bundle identifies a line."""
        return f"{self._keys[span.source]}:{span.line}"

    def read(self, key: str, sort: str) -> bytes | str:
        data = self._contents[key] if key in self._contents else self.files.read(key, self._bytes_left[sort])
        if len(data) > self._bytes_left[sort]:
            limit = f"the limit of {MAX_MEGABYTES[sort]} MB of {sort} in all"
            raise _TooLarge(f"'{self.files.name(key)}' takes the rulebook past {limit}")
        self._bytes_left[sort] -= len(data)
        self._contents[key] = data
        return data

    def _parse(self, key: str) -> _Parsed:
        if key not in self._parsed:
            source, warnings = decode_with_warnings(self.files.name(key), self.read(key, ".rules files"))
            self._findings.add(*warnings)
            self._keys[source] = key
            self._parsed[key] = _Parsed(key, source, *self._parse_source(source))
        return self._parsed[key]

    def _named_by_user(self, key: str) -> _Parsed:
        try:
            return self._parse(key)
        except FileUnavailable as unavailable:
            error = RulebookError if isinstance(unavailable, _TooLarge) else UnreadableRulebook
            raise error([unavailable.at(start_of(self.files.name(key)))]) from None

    def _chain(self, top: _Parsed, *, stacked: bool) -> list[_Parsed]:
        """A file and its bases, nearest first. For a `stacked` variant, a missing base is only a warning."""
        chain = [top]
        while (base := _header(chain[-1]).base) is not None:
            if len(chain) > MAX_FILE_DEPTH:
                raise RulebookError(
                    [Diagnostic(base.span, f"variant bases go past the limit of {MAX_FILE_DEPTH} deep")]
                )
            try:
                file = self._parse(self.files.base_of(chain[-1].key, plain(base)))
            except FileUnavailable as unavailable:
                if not stacked or isinstance(unavailable, _TooLarge):
                    raise RulebookError([unavailable.at(base.span), *chain[-1].diagnostics]) from None
                message = f"{unavailable.message}, so this variant patches only the rules that it is stacked on"
                self._findings.add(Diagnostic(base.span, message, unavailable.hint, "warning"))
                break
            if any(file is link for link in chain):
                message = f"variant bases form a cycle: {_cycle([*chain, file])}"
                raise RulebookError([Diagnostic(base.span, message)])
            self._bases[chain[-1].key] = file.key
            chain.append(file)
        return chain

    def _add_layer(self, file: _Parsed) -> None:
        if file.key in self._layers:
            return
        game = next(iter(self._layers.values()), None)
        base = self._layers.get(self._bases.get(file.key, ""), game)
        self._layers[file.key] = Layer(file.key, _header(file), tuple(self._splice([file])), base)

    def _splice(self, trail: list[_Parsed]) -> Iterator[nodes.Declaration]:
        """The declarations of `trail[-1]`, with its includes expanded. `trail` is the includes that led to it."""
        file = trail[-1]
        self._spliced.add(file.key)
        self._findings.add(*file.diagnostics)
        self._findings.doubtful_names |= file.dropped_words
        for declaration in file.tree.declarations:
            if not isinstance(declaration, nodes.Include):
                yield declaration
            elif (included := self._include(declaration, trail)) and included.key not in self._spliced:
                yield from self._splice([*trail, included])

    def _include(self, include: nodes.Include, trail: list[_Parsed]) -> _Parsed | None:
        if self._findings.lost_a_file and self._findings.full:
            return None
        try:
            return self._included_file(include, trail)
        except FileUnavailable as unavailable:
            self._findings.add(unavailable.at(include.span))
        except RulebookError as error:
            self._findings.add(*error.diagnostics)
        self._findings.lost_a_file = True
        return None

    def _included_file(self, include: nodes.Include, trail: list[_Parsed]) -> _Parsed:
        key = self.key_beside(include.span, include.path, trail[0].key)
        if not key.lower().endswith(".rules"):
            raise FileUnavailable(
                "only a .rules file can be included", 'A spreadsheet is read by `deck … from "file"`.'
            )
        if len(trail) > MAX_FILE_DEPTH:
            raise FileUnavailable(f"includes go past the limit of {MAX_FILE_DEPTH} deep")
        file = self._parse(key)
        if any(file is link for link in trail):
            raise FileUnavailable(f"includes form a cycle: {_cycle([*trail, file])}")
        if file.tree.header:
            hint = f'To build on it, start this file with `variant "Name" of "{include.path}"`.'
            raise FileUnavailable(f"'{file.source.name}' is a whole game or variant, and cannot be included", hint)
        return file


def plain(text: nodes.Text) -> str:
    """The content of a text that names a file or a variant, which may not hold `{values}`."""
    if any(not isinstance(part, str) for part in text.parts):
        raise FileUnavailable("a name cannot hold `{…}`", "Write \\{ for a plain brace.")
    return "".join(part for part in text.parts if isinstance(part, str))


def _header(file: _Parsed) -> nodes.Header:
    if file.tree.header:
        return file.tree.header
    if file.dropped_words & {"game", "variant"} and file.diagnostics:
        raise RulebookError(file.diagnostics)
    message = 'a rulebook starts with `game "Name"` or `variant "Name" of "base"`'
    hint = "If this file is included by another, name that one."
    raise RulebookError([Diagnostic(Span(file.source, 1, 1, 1, 2), message, hint), *file.diagnostics])


def _cycle(files: list[_Parsed]) -> str:
    start = next(index for index, file in enumerate(files) if file is files[-1])
    return " → ".join(file.source.name for file in files[start:])


def _is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\")) or bool(ntpath.splitdrive(path)[0])
