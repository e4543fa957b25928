"""`bones lsp`, driven by pygls's client over standard input and output. A ‸ in a text is the cursor."""

import asyncio
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

VARIANT = 'variant "V" of "game_of_bones"\n'
RULE = VARIANT + "rule mine: after claim\n  let early = 1\n"
GAME = """game "G"
  players 1
card Gem
  has points: number
deck mine of Gem from "gems.csv"
include "parts/play.rules"
"""
PLAY = "phase main\n  shuffle mine\n  end game\n"


class Editor:
    def __init__(self):
        self.run = asyncio.Runner()
        self.client = LanguageClient("editor", "1")
        self.marks, self.watched, self.opened = {}, [], set()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def marked(params):
            self.marks[params.uri] = list(params.diagnostics)

        @self.client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def registered(params):
            self.watched += [each["globPattern"] for each in params.registrations[0].register_options["watchers"]]

        self.run.run(self._start())

    async def _start(self):
        await self.client.start_io(sys.executable, "-m", "rulebones.repl", "lsp")
        watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
        can = types.ClientCapabilities(types.WorkspaceClientCapabilities(did_change_watched_files=watching))
        await self.client.initialize_async(types.InitializeParams(can))
        self.client.initialized(types.InitializedParams())

    async def _stop(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def notify(self, method, params):
        async def send():
            self.client.protocol.notify(method, params)

        self.marks.clear()
        self.run.run(send())

    def type(self, name, text):
        if uri(name) in self.opened:
            document = types.VersionedTextDocumentIdentifier(2, uri(name))
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.notify(types.TEXT_DOCUMENT_DID_CHANGE, types.DidChangeTextDocumentParams(document, [change]))
        else:
            self.opened.add(uri(name))
            item = types.TextDocumentItem(uri(name), "rulebones", 1, text)
            self.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))

    def close_all(self):
        while self.opened:
            document = types.TextDocumentIdentifier(self.opened.pop())
            self.notify(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(document))

    def problems(self, name):
        async def arrival():
            while uri(name) not in self.marks:
                await asyncio.sleep(0.01)
            return self.marks[uri(name)]

        return self.run.run(asyncio.wait_for(arrival(), 60))

    def ask(self, request, params, text, name="v.rules"):
        *above, line = text.partition("‸")[0].split("\n")
        self.type(name, text.replace("‸", ""))
        position = types.Position(len(above), len(line.encode("utf-16-le")) // 2)
        asked = params(text_document=types.TextDocumentIdentifier(uri(name)), position=position)
        return self.run.run(asyncio.wait_for(request(asked), 60))

    def completions(self, text, name="v.rules"):
        found = self.ask(self.client.text_document_completion_async, types.CompletionParams, text, name)
        return {item.label: item.detail for item in found.items}

    def hover(self, text):
        found = self.ask(self.client.text_document_hover_async, types.HoverParams, text)
        return found and found.contents.value

    def definition(self, text, name="v.rules"):
        """The file's name, and its line from the place that is led to."""
        found = self.ask(self.client.text_document_definition_async, types.DefinitionParams, text, name)
        path = Path(found.uri.removeprefix("file://"))
        lines = (text.replace("‸", "") if found.uri == uri(name) else path.read_text("utf-8")).split("\n")
        return path.name, lines[found.range.start.line][found.range.start.character :]


def uri(name):
    return name if ":" in name else Path(name).resolve().as_uri()


@pytest.fixture(scope="module")
def _editor():
    editor = Editor()
    yield editor
    editor.run.run(editor._stop())
    editor.run.close()


@pytest.fixture
def editor(_editor, empty_folder):
    yield _editor
    _editor.close_all()


@pytest.fixture
def game(write):
    write("g.rules", GAME)
    write("gems.csv", "name,points\nOpal,2\n")
    write("parts/play.rules", PLAY)


def test_errors_come_and_go_as_unsaved_text_is_typed(editor):
    editor.type("v.rules", VARIANT + 'rule r: after claim\r\n  say "💀💀 {skeleton.need}"\r\n')
    (problem,) = editor.problems("v.rules")
    assert problem.message == "a Skeleton has no 'need'\nDid you mean 'needs'?"
    # Each skull is two UTF-16 units.
    assert problem.range == types.Range(types.Position(2, 22), types.Position(2, 26))
    editor.type("v.rules", VARIANT + "track spare = 0\n")
    assert [each.severity for each in editor.problems("v.rules")] == [types.DiagnosticSeverity.Warning]
    editor.type("v.rules", VARIANT)
    assert editor.problems("v.rules") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "a rulebook starts with"), ('variant "V" of "nothing"', "there is no bundled game"), ("game", "")],
)
def test_a_document_that_was_never_saved_and_does_not_load(editor, text, message):
    editor.type(f"untitled:New-{len(text)}", text)
    assert editor.problems(f"untitled:New-{len(text)}")[0].message.startswith(message)


def test_a_warning_about_the_order_of_a_shuffled_deck_is_marked(editor, game):
    editor.type("g.rules", GAME + "metric order = [gem.name for gem in mine]\n")
    (problem,) = editor.problems("g.rules")
    assert problem.message.startswith("this sees 'mine' in printed order even when it is shuffled")


def test_an_included_file_is_checked_as_part_of_its_game(editor, game):
    editor.type("parts/play.rules", PLAY.replace("mine", "mien"))
    assert [each.message for each in editor.problems("parts/play.rules")] == [
        "nothing is called 'mien' here\nDid you mean 'mine'?"
    ]
    assert "mine" in editor.completions(PLAY.replace("mine", "‸"), "parts/play.rules")


def test_an_edit_marks_the_file_that_it_breaks(editor, game):
    editor.type("g.rules", GAME.replace("deck mine", "deck pit"))
    assert editor.problems("parts/play.rules")[0].range.start == types.Position(1, 10)
    editor.type("g.rules", GAME)
    assert editor.problems("parts/play.rules") == []


def test_a_spreadsheet_saved_elsewhere_is_marked_there_and_where_it_is_named(editor, game, write):
    editor.type("g.rules", GAME)
    assert editor.problems("g.rules") == [] and "**/*.csv" in editor.watched
    write("gems.csv", "name,points\nOpal,2\nJet,lots\n")
    change = types.FileEvent(uri("gems.csv"), types.FileChangeType.Changed)
    editor.notify(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, types.DidChangeWatchedFilesParams([change]))
    assert [each.range.start.line for each in editor.problems("gems.csv")] == [2]
    (echo,) = editor.problems("g.rules")
    assert echo.range.start.line == 4 and echo.message.startswith("row 3, column 2: in the column 'points'")


def test_a_spreadsheet_that_is_open_is_read_unsaved(editor, game):
    editor.type("gems.csv", "name,points\nOpal,few\n")
    assert "'few' is not a whole number" in editor.problems("gems.csv")[0].message


@pytest.mark.parametrize(
    ("text", "offered", "not_offered"),
    [
        (VARIANT + "‸", {"rule", "replace", "set"}, {"move", "hand_size"}),
        (RULE + "  mo‸", {"move", "let"}, {"rule"}),
        (VARIANT + "extend player\n  ‸", {"has", "replace"}, {"move"}),
        (RULE + "  move ‸\n  let late = 2", {"skeleton", "early", "crypt", "first", "players"}, {"late", "bone"}),
        (RULE + "  if skeleton.‸", {"needs", "total", "name"}, {"hand", "crypt", "first"}),
        (RULE + '  say "💀 {first(wizard.hand).v‸', {"value"}, {"needs"}),
        (RULE + "  let n = sum(b.‸ for b in wizard.hand)", {"value"}, {"needs"}),
        (RULE + "  let n = count(\n    b for b in wizard.‸\n  )", {"hand", "seat"}, {"needs"}),
        (RULE + "  deal 1 from wizard.‸", {"hand", "army"}, {"needs"}),
        (RULE + "  set early to turn.‸", {"wizard"}, {"needs"}),
        (RULE + "  do ‸", {"refill", "play"}, {"crypt"}),
        (RULE + "  ask each p in pl‸", {"players"}, {"deal"}),
        (RULE + "  ask each p in players for b in p.‸", {"hand"}, {"crypt"}),
        (RULE + "  ask each p in players for b in p.hand\n    ‸", {"move", "note"}, {"phase"}),
        (RULE + "  ask each p in players for b in p.hand\n    move ‸", {"p", "b"}, {"deal"}),
        (RULE + "  deal 1 ‸", {"from", "to"}, {"crypt"}),
        (RULE + "  # the ‸", set(), {"crypt", "to"}),
        (VARIANT + "rule r: after ‸", {"claim", "play"}, {"crypt"}),
        (VARIANT + "rule r: ‸", {"before", "after", "forbid"}, {"crypt"}),
        (VARIANT + "rule r: forbid play if ‸", {"bone", "skeleton", "wizard"}, {"claim"}),
        (VARIANT + "zone pit of ‸", {"Bone", "Skeleton"}, {"crypt"}),
        (VARIANT + "set ‸", {"hand_size"}, {"crypt"}),
        (VARIANT + "replace define ‸", {"finished", "Player.score"}, {"crypt"}),
        (VARIANT + "replace define Skeleton.‸", {"total"}, {"score"}),
    ],
)
def test_completion(editor, text, offered, not_offered):
    labels = editor.completions(text).keys()
    assert offered <= labels and not not_offered & labels


def test_a_built_in_function_is_completed_with_its_usage_and_description(editor):
    found = editor.ask(editor.client.text_document_completion_async, types.CompletionParams, RULE + "  say ta‸")
    (take,) = (item for item in found.items if item.label == "take")
    assert (take.detail, take.documentation) == ("take(list, number)", "The first so many items.")
    assert take.kind == types.CompletionItemKind.Function


def test_completions_carry_usages_and_types(editor):
    assert editor.completions(VARIANT + "map pits of Bone\n  ‸")["link"] == 'link "Place" to "Other", in a map'
    assert editor.completions(VARIANT + "‸")["hex"].startswith("hex grid name of Kind")
    assert editor.completions(RULE + "  ‸")["shuffle"] == "shuffle zone"
    assert editor.completions(RULE + "  say wizard.‸")["hand"] == "zone Player.hand: zone of Bone"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (RULE + '  say "💀💀💀💀 {hand_siz‸e}"', "option hand_size: number\n\nBones dealt to each wizard."),
        (RULE + "  say ‸skeleton.total + mistake", "skeleton: Skeleton"),
        (RULE + "  say skeleton.to‸tal", "define Skeleton.total: number"),
        (RULE + "  say ta‸ke(crypt, 1)", "take(list, number)\n\nThe first so many items."),
        (RULE + "  shu‸ffle crypt", "shuffle zone"),
        (VARIANT + "map pits of Bone\ndefine n = count(pi‸ts)", "map pits: zone of Bone"),
        (RULE + "  rev‸eal crypt", "reveal things | track [to players]"),
        (VARIANT + "set table_‸size to 2", "option table_size: number\n\nSkeletons face up at once."),
        (RULE + "  # no‸thing", None),
    ],
)
def test_hover(editor, text, said):
    assert editor.hover(text) == said


@pytest.mark.parametrize(
    ("text", "file", "rest_of_line"),
    [
        (RULE + "  say ear‸ly", "v.rules", "early = 1"),
        (RULE + "  do re‸fill", "game_of_bones.rules", "refill"),
        (RULE + "  say skeleton.‸needs", "game_of_bones.rules", "needs: number"),
        (VARIANT + "zone pit of Bo‸ne", "game_of_bones.rules", "Bone"),
        (VARIANT + "hex grid pit of Bone, 2 per side\ndefine n = count(p‸it)", "v.rules", "pit of Bone, 2 per side"),
        (VARIANT + "enum Mood: calm, wild\ntrack mood = wi‸ld", "v.rules", "wild"),
        (VARIANT + "symbols hit, miss\ndie d: hit, mi‸ss", "v.rules", "miss"),
        ('variant "V" of "p‸ig"', "pig.rules", 'game "Pig"'),
    ],
)
def test_definition(editor, text, file, rest_of_line):
    assert editor.definition(text) == (file, rest_of_line)


def test_definition_across_includes(editor, game):
    assert editor.definition(PLAY.replace("mine", "mi‸ne"), "parts/play.rules")[0] == "g.rules"
    assert editor.definition(GAME.replace("parts/", "par‸ts/"), "g.rules") == ("play.rules", "phase main")
