"""A save keeps its decks and its edition, however it was made and wherever it goes."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from rulebones.interpreter import SaveError, load, load_text, resume
from rulebones.interpreter.game.journal import Journal
from rulebones.interpreter.game.resuming import open_document
from rulebones.interpreter.game.saves import heading, read_document

HERE = Path(__file__).parent
OLD, NEW = HERE / "format_1/misread_sheets.json", HERE / "format_2/sheets.json"


def names(game):
    return [card.name for zone in game.rules.engine.program.zones for card in zone.cards for _ in range(card.copies)]


def test_an_old_game_keeps_the_cards_that_were_misread():
    cards = names(resume(OLD))
    assert cards.count("Ant") == 2  # one of the ten that `Qty` asks for, and one from the sheet with a comment
    assert {"컳鋸午", "Древний дракон северных земель", "# cheap ones", "Total"} <= set(cards)


def test_an_old_game_is_the_same_when_saved_again_journalled_or_pickled(tmp_path):
    old = resume(OLD)
    old.save(tmp_path / "again.json")
    Journal(tmp_path / "auto.jsonl", heading(old.rules.rulebook, old.start)).update(old.document()["steps"], {})
    games = [resume(tmp_path / "again.json"), resume(tmp_path / "auto.jsonl")]
    assert read_document(tmp_path / "again.json")["rulebones_save"] == 2
    assert [game.view(0) for game in games] == [old.view(0)] * 2
    games.append(pickle.loads(pickle.dumps(old.rules)).start())
    assert [(game.rules.rulebook.bundle.edition, names(game)) for game in games] == [(1, names(old))] * 3


def test_a_game_keeps_its_edition_under_other_rules():
    saved = read_document(HERE / "format_1/pig_autosave.jsonl")
    game, problem, _ = open_document(saved, "pig", rules=load("pig"))
    assert (game.rules.rulebook.bundle.edition, problem, load("pig").rulebook.bundle.edition) == (1, "", 2)


@pytest.mark.slow
def test_a_new_save_opens_with_no_reader_and_no_guess():
    script = f"""if True:
        import sys
        from rulebones.interpreter import resume
        assert not resume({str(NEW)!r}).rules.warnings
        ours = "rulebones.grammar.sheets.reader", "rulebones.interpreter.game.format_1.migration"
        readers = "chardet", "charset_normalizer", *ours
        print([name for name in readers if name in sys.modules])
    """
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_rules_that_grow_past_the_limit_in_utf_8_still_open(tmp_path):
    text = 'game "G"\n  players 1\nphase main\n  say 1\n# ' + "é" * 600_000
    (tmp_path / "g.rules").write_bytes(text.encode("cp1252"))
    load(tmp_path / "g.rules").start().save(tmp_path / "g.json")
    assert resume(tmp_path / "g.json").rules.title == load_text(text[:50]).title == "G"


@pytest.mark.parametrize(
    "damage",
    [
        {"rows": [[2, "Ant"]]},
        {"rows": [[0, "Ant", "1", "1"]]},
        {"rows": [[2, "\x1b[2J", "1", "1"]]},
        {"rows": [[2, "Ant", 1, 1]]},
        {"columns": [], "rows": []},
        {"header_row": 10**12},
    ],
)
def test_a_damaged_deck_is_refused(damage):
    saved = json.loads(NEW.read_text(encoding="utf-8"))
    next(iter(saved["rules"]["decks"].values())).update(damage)
    with pytest.raises(SaveError, match="damaged"):
        open_document(saved, "a.json")


@pytest.mark.parametrize("text", ["", "no,header\n", "PK\x03\x04"])
def test_a_damaged_sheet_in_an_old_save_is_refused(text):
    saved = json.loads(OLD.read_text(encoding="utf-8"))
    saved["rules"]["files"]["folder1/qty.csv"] = {"text": text}
    with pytest.raises(SaveError, match=r"'qty\.csv' is damaged"):
        open_document(saved, "a.json")
