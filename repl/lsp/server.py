"""Speaks the Language Server Protocol: tracks open documents, converts positions, and handles each request."""

import asyncio
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls import uris
from pygls.lsp.server import LanguageServer

from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Source, Span
from ...grammar.spreadsheets import SUFFIXES
from ...interpreter.authoring.editor.analysis import Analysis, AnalysisCache
from ...interpreter.authoring.editor.completion import Sort, complete
from ...interpreter.authoring.editor.cursor import declared_at, file_at, referent_at, usage_at
from ...interpreter.authoring.editor.signatures import signature

_DEBOUNCE_SECONDS = 0.2
"""How long typing must pause before the rules are checked again."""
_START_OF_FILE = types.Range(types.Position(0, 0), types.Position(0, 0))
_KINDS: dict[Sort, types.CompletionItemKind] = {
    "keyword": types.CompletionItemKind.Keyword,
    "value": types.CompletionItemKind.Variable,
    "field": types.CompletionItemKind.Field,
    "function": types.CompletionItemKind.Function,
    "event": types.CompletionItemKind.Event,
    "type": types.CompletionItemKind.Class,
}


class Cursor(NamedTuple):
    path: Path
    text: str
    """The text of its line."""
    line: int
    column: int


class RulesServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__("rulebones", version("rulebones"), types.TextDocumentSyncKind.Full)
        self.analyses = AnalysisCache()
        self.open_uris: dict[Path, str] = {}
        self._with_diagnostics: set[Path] = set()
        """The files to clear once their mistakes are mended, even if they are not open."""
        self._timer: asyncio.TimerHandle | None = None

    def changed(self, path: Path) -> None:
        """Publishes diagnostics again once typing pauses."""
        self.analyses.invalidate(path)
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_DEBOUNCE_SECONDS, self._publish)

    def update_text(self, uri: str) -> None:
        path, text = _path(uri), self.workspace.get_text_document(uri).source
        self.open_uris[path], self.analyses.texts[path] = uri, re.sub(r"\r\n?", "\n", text)
        self.changed(path)

    def uri(self, path: Path) -> str:
        return self.open_uris.get(path) or path.as_uri()

    def cursor(self, uri: str, position: types.Position) -> Cursor:
        """Converts an editor's position, which counts from 0 and may be in UTF-16 units, to characters from 1."""
        path = _path(uri)
        lines = self.analyses.text(path).split("\n")
        number = min(position.line, len(lines) - 1)
        text, units, column = lines[number], 0, 0
        while column < len(text) and units < position.character:
            units += self.workspace.position_codec.client_num_units(text[column])
            column += 1
        return Cursor(path, text, number + 1, column + 1)

    def location(self, analysis: Analysis, span: Span) -> types.Location:
        path = analysis.path_of(span)
        if path.suffix.lower() in SUFFIXES:  # a sheet's columns are not characters, so mark the whole row
            return types.Location(
                self.uri(path), types.Range(types.Position(span.line - 1, 0), types.Position(span.line, 0))
            )
        ends = (span.line, span.column), (span.end_line, span.end_column)
        return types.Location(self.uri(path), types.Range(*(self._position(span.source, *end) for end in ends)))

    def _position(self, source: Source, line: int, column: int) -> types.Position:
        text = "".join(source.lines[line - 1 : line])
        return types.Position(line - 1, self.workspace.position_codec.client_num_units(text[: column - 1]))

    def _publish(self) -> None:
        found: dict[Path, list[types.Diagnostic]] = defaultdict(list, {path: [] for path in self.open_uris})
        for analysis in dict.fromkeys(filter(None, map(self.analyses.for_file, self.open_uris))):
            for diagnostic in (shown for each in analysis.diagnostics for shown in self._with_copies(analysis, each)):
                in_file, converted = found[analysis.path_of(diagnostic.span)], self._converted(analysis, diagnostic)
                if converted not in in_file:  # two rulebooks may share a file
                    in_file.append(converted)
        for path in found.keys() | self._with_diagnostics:
            diagnostics = found.get(path, [])
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(self.uri(path), diagnostics))
        self._with_diagnostics = {path for path, diagnostics in found.items() if diagnostics}

    def _with_copies(self, analysis: Analysis, diagnostic: Diagnostic) -> Iterator[Diagnostic]:
        """A spreadsheet is seldom open in the editor, so its errors are also shown on the line that loads it."""
        yield diagnostic
        sheet = analysis.path_of(diagnostic.span)
        if sheet.suffix.lower() not in SUFFIXES:
            return
        for path in analysis.files & self.analyses.texts.keys():
            source = Source(str(path), self.analyses.texts[path])
            for number, text in enumerate(source.lines, 1):
                if (start := text.find(sheet.name) + 1) and file_at(path, text, start) == sheet:
                    span, cell = Span(source, number, start, number, start + len(sheet.name)), diagnostic.span
                    message = f"row {cell.line}, column {cell.column}: {diagnostic.message}"
                    yield Diagnostic(span, message, diagnostic.hint, diagnostic.severity, ((cell, "the row"),))

    def _converted(self, analysis: Analysis, diagnostic: Diagnostic) -> types.Diagnostic:
        return types.Diagnostic(
            range=self.location(analysis, diagnostic.span).range,
            message="\n".join(filter(None, [diagnostic.message, diagnostic.hint])),
            severity=types.DiagnosticSeverity[diagnostic.severity.title()],
            source="bones",
            related_information=[
                types.DiagnosticRelatedInformation(self.location(analysis, span), note)
                for span, note in diagnostic.related
            ],
        )


def _path(uri: str) -> Path:
    """A document that was never saved is given a name in the working folder."""
    on_disk = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(on_disk or re.sub(r"\W", "_", uri) + ".rules"))


def _initialized(server: RulesServer, params: types.InitializedParams) -> None:
    workspace = server.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        watchers = [types.FileSystemWatcher(f"**/*{suffix}") for suffix in (".rules", *SUFFIXES)]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([registration]))


def _opened(server: RulesServer, params: types.DidOpenTextDocumentParams) -> None:
    server.update_text(params.text_document.uri)


def _edited(server: RulesServer, params: types.DidChangeTextDocumentParams) -> None:
    server.update_text(params.text_document.uri)


def _saved(server: RulesServer, params: types.DidSaveTextDocumentParams) -> None:
    server.changed(_path(params.text_document.uri))


def _closed(server: RulesServer, params: types.DidCloseTextDocumentParams) -> None:
    path = _path(params.text_document.uri)
    server.analyses.texts.pop(path, None)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))
    server.open_uris.pop(path, None)
    server.changed(path)


def _changed_on_disk(server: RulesServer, params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        server.changed(_path(change.uri))


def _completion(server: RulesServer, params: types.CompletionParams) -> types.CompletionList:
    path, _, line, column = server.cursor(params.text_document.uri, params.position)
    analysis = server.analyses.for_file(path) if path in server.open_uris and path.suffix == ".rules" else None
    found = complete(analysis, server.analyses.texts, path, line, column) if analysis else []
    items = [
        types.CompletionItem(each.label, kind=_KINDS[each.sort], detail=each.detail, documentation=each.description)
        for each in found
    ]
    return types.CompletionList(is_incomplete=False, items=items)


def _hover(server: RulesServer, params: types.HoverParams) -> types.Hover | None:
    path, text, line, column = server.cursor(params.text_document.uri, params.position)
    analysis = server.analyses.for_file(path)
    referent = analysis and referent_at(analysis, path, text, line, column)
    contents = f"{signature(referent)}\n\n{referent.description}".strip() if referent else usage_at(text, column)
    # Plain text, since a description is not Markdown.
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, contents)) if contents else None


def _definition(server: RulesServer, params: types.DefinitionParams) -> types.Location | None:
    path, text, line, column = server.cursor(params.text_document.uri, params.position)
    if file := file_at(path, text, column):
        return types.Location(server.uri(file), _START_OF_FILE)
    analysis = server.analyses.for_file(path)
    referent = analysis and referent_at(analysis, path, text, line, column)
    span = referent and declared_at(referent)
    return server.location(analysis, span) if analysis and span else None


def make_server() -> RulesServer:
    server = RulesServer()
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_edited)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_changed_on_disk)
    server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["."]))(_completion)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    return server
