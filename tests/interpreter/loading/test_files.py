import os
import pickle
import shutil
from pathlib import Path

import pytest

from rulebones.grammar import nodes
from rulebones.grammar.diagnostics import RulebookError
from rulebones.interpreter.loading import (
    Bundle,
    UnreadableRulebook,
    bundled,
    files_to_watch,
    load_rulebook,
    rulebook_from_bundle,
    rulebook_from_text,
)

GAME = 'game "G"\n  players 2\n'
DECK = GAME + 'card K\n  has max_hp = 1\ndeck d of K from "cards.csv"\n'
MEGABYTE = 1024 * 1024
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def names(rulebook):
    return [declaration.name.text for declaration in rulebook.declarations]


def problems(*stack):
    try:
        return "\n".join(map(str, load_rulebook(stack[0], stack[1:]).diagnostics))
    except RulebookError as error:
        return str(error)


def cards(deck):
    return [row.cells[0].text for table in deck.contents for row in table.rows]


def test_includes_are_spliced_in_place_once_and_named_from_the_given_path(write, load):
    write("my/my.rules", GAME + 'track a = 1\ninclude "parts/b.rules"\ntrack d = 1\ninclude "c.rules"\n')
    write("my/parts/b.rules", 'track b = 1\ninclude "../c.rules"\n')
    write("my/c.rules", "track c = 1\n")
    for given in "my/my.rules", "my", Path("my"):
        rulebook = load(given)
        assert names(rulebook) == ["a", "b", "c", "d"]
        assert Path(rulebook.declarations[1].span.source.name) == Path("my/parts/b.rules")


def test_a_variants_include_may_hold_patches(write, variant, load):
    write("part.rules", "set size to 2\n")
    assert load(variant("a", 'include "part.rules"')).declarations[0].default == nodes.Number(2)


def test_a_bundle_stands_alone_and_holds_no_absolute_path(write, tmp_path):
    write("one/g.rules", DECK)
    write("one/cards.csv", "name\nImp\n")
    write("two/g.rules", 'variant "V" of "../one/g.rules"\nextend deck d from "cards.csv"\n')
    write("two/cards.csv", "name\nOrc\n")
    saved = pickle.dumps(load_rulebook(tmp_path / "two/g.rules").bundle)
    shutil.rmtree("one")
    shutil.rmtree("two")
    assert tmp_path.name.encode() not in saved
    assert cards(rulebook_from_bundle(pickle.loads(saved)).declarations[1]) == ["Imp", "Orc"]


def test_a_bundle_reads_no_other_file(write):
    bundle = Bundle({"./g.rules": GAME.encode() + b'include "base.rules"\n'}, "./g.rules")
    assert [error.span.line for error in rulebook_from_bundle(bundle).diagnostics] == [3]
    with pytest.raises(RulebookError, match="not among the files"):
        rulebook_from_bundle(Bundle({}, "base.rules"))


def test_a_spreadsheet_comes_first_in_its_deck_and_can_be_patched(write, variant, load):
    write("g.rules", DECK + "  | name |\n  | Elk |\n")
    write("cards.csv", "Cards\nName;Max HP\nImp;1\nOrc;2\n")
    write("mine.csv", "Max HP\n7\n")
    deck = load("g.rules").declarations[1]
    assert (cards(deck), [table.sheet for table in deck.contents]) == (["Imp", "Orc", "Elk"], ["cards.csv", None])
    assert cards(load(variant("a", 'remove card "Imp"', of="g")).declarations[1]) == ["Orc", "Elk"]
    assert cards(load(variant("b", 'replace deck d of K from "mine.csv"', of="g")).declarations[1]) == ["7"]


@pytest.mark.parametrize("name", ["exact_fit", "game_of_bones/exact_fit"])
def test_a_bundled_variant_brings_its_game(name, load):
    rulebook = load(name)
    assert rulebook.header.span.source.name == "game_of_bones/game_of_bones.rules"
    assert [header.title for header in rulebook.variants] == ["Exact Fit"]


def test_with_takes_a_path_before_a_bundled_variant(write, load):
    assert load("game_of_bones", "exact_fit.rules").variants[0].title == "Exact Fit"
    write("exact_fit.rules", 'variant "Mine" of "game_of_bones"\n')
    assert load("game_of_bones", "exact_fit.rules").variants[0].title == "Mine"


def test_a_bundled_variant_named_by_its_path_too_applies_once(load):
    path = next(item.path for item in bundled() if item.name == "exact_fit")
    assert len(load("exact_fit", path).variants) == 1


def test_the_list_of_bundled_rulebooks():
    found = {item.full_name: item for item in bundled()}
    game, fit, teams = (found[f"game_of_bones{end}"] for end in ("", "/exact_fit", "/teams"))
    assert (game.title, game.players, game.is_variant) == ("Game of Bones", (2, 4), False)
    assert (fit.game, fit.players, teams.players) == ("game_of_bones", (2, 4), (4, 4))


def test_text_may_vary_a_bundled_game_but_reads_no_files(write):
    assert "gold" in names(rulebook_from_text('variant "V" of "game_of_bones"\ntrack gold = 1\n'))
    assert "no folder" in rulebook_from_text(GAME + 'include "base.rules"\n').diagnostics[0].message


def test_unsaved_text_stands_in_for_files(write):
    overlay = {Path("new.rules"): GAME + 'include "base.rules"\n', Path("base.rules"): "track a = 1\n"}
    rulebook = load_rulebook("new.rules", overlay=overlay)
    assert names(rulebook) == ["a"]
    assert rulebook.paths == {str(path): path.resolve() for path in overlay}


def test_missing_files_are_watched_too(write, variant):
    write("g.rules", DECK)
    assert files_to_watch("g.rules") == {Path("g.rules").resolve(), Path("cards.csv").resolve()}
    assert files_to_watch(variant("a", of="gone")) == {Path("a.rules").resolve(), Path("gone.rules").resolve()}


def test_what_the_user_names_must_be_there(write):
    with pytest.raises(UnreadableRulebook) as caught:
        load_rulebook("game_of_bone")
    assert str(caught.value) == "there is no file or bundled rulebook 'game_of_bone'\nDid you mean 'game_of_bones'?"
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    for name, variants in ("base.rules", ["gone.rules"]), (".", []), ("", []), ("a\0b", []), ("x" * 5000, []):
        with pytest.raises(UnreadableRulebook):
            load_rulebook(name, variants)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (GAME + 'include "prat.rules"', "in/g.rules:3:1: there is no file 'in/prat.rules'"),
        (GAME + 'include "../base.rules"', "in/g.rules:3:1: '../base.rules' is outside the rulebook's folder"),
        (GAME + 'include "/part.rules"', "in/g.rules:3:1: '/part.rules' is outside"),
        (GAME + 'include "notes.txt"', "in/g.rules:3:1: only a .rules file"),
        (GAME + 'include "g.rules"', "in/g.rules:3:1: includes form a cycle: in/g.rules → in/g.rules"),
        (GAME + 'deck d of K from "../cards.csv"', "in/g.rules:3:18: '../cards.csv' is outside"),
        (GAME + 'deck d of K from "part.rules"', "in/g.rules:3:18: 'part.rules' is not a spreadsheet"),
        ('variant "V" of "g.rules"', "in/g.rules:1:16: variant bases form a cycle"),
        ('variant "V" of "gone.rules"', "in/g.rules:1:16: there is no file 'in/gone.rules'"),
        ('variant "V" of "game_of_bone"', "in/g.rules:1:16: there is no bundled game or variant"),
        ("track a = 1", "in/g.rules:1:1: a rulebook starts with"),
    ],
)
def test_a_file_that_cannot_be_had_is_reported_where_it_is_named(text, start, write):
    write("in/part.rules", "track a = 1\n")
    write("cards.csv", "name\nImp\n")
    assert problems(write("in/g.rules", text + "\n")).replace(os.sep, "/").startswith(start)


def test_a_game_is_neither_included_nor_stacked(write):
    assert "cannot be included" in problems(write("g.rules", GAME + 'include "base.rules"\n'))
    assert problems("base.rules", write("h.rules", GAME)).startswith("h.rules:1:1: 'h.rules' is not a variant")


@posix_only
def test_links_may_not_leave_the_folder(write):
    write("in/g.rules", DECK)
    os.symlink("real.csv", "in/cards.csv")
    write("in/real.csv", "name\nImp\n")
    assert problems("in/g.rules") == ""
    os.rename("in/real.csv", "real.csv")
    os.symlink("../real.csv", "in/real.csv")
    assert problems("in/g.rules").startswith("in/g.rules:5:18: 'in/cards.csv' is a link to a file outside")


@posix_only
def test_a_pipe_is_refused_without_waiting(write):
    os.mkfifo("pipe.rules")
    for text in GAME + 'include "pipe.rules"\n', 'variant "V" of "pipe.rules"\n':
        assert "'pipe.rules' is not a regular file" in problems(write("g.rules", text))
    assert problems("pipe.rules") == "'pipe.rules' is not a regular file"


def test_includes_go_32_deep(write):
    write("0.rules", "track a = 1\n")
    for depth in range(1, 33):
        write(f"{depth}.rules", f'include "{depth - 1}.rules"\n' * 2)
    assert problems(write("g.rules", GAME + 'include "31.rules"\n')) == ""
    message = problems(write("g.rules", GAME + 'include "32.rules"\n'))
    assert message.startswith("1.rules:1:1: includes go past the limit of 32 deep")


def test_bases_go_32_deep(variant):
    for depth in range(1, 34):
        variant(f"v{depth}", of=f"v{depth - 1}" if depth > 1 else "base")
    assert problems("v32.rules") == ""
    assert problems("v33.rules").startswith("v1.rules:1:17: variant bases go past the limit of 32 deep")


def test_rules_come_to_1_mb_in_all(write):
    head = GAME + 'include "big.rules"\n'
    Path("g.rules").write_bytes(head.encode())
    Path("big.rules").write_bytes(b"#" * (MEGABYTE - len(head)))
    assert problems("g.rules") == ""
    Path("big.rules").write_bytes(b"#" * (MEGABYTE - len(head) + 1))
    assert problems("g.rules").startswith("g.rules:3:1: 'big.rules' takes the rulebook past the limit of 1 MB")
    os.truncate("g.rules", MEGABYTE + 1)
    assert problems("g.rules").startswith("g.rules:1:1: 'g.rules' takes the rulebook past the limit of 1 MB")


def test_spreadsheets_come_to_10_mb_in_all(write):
    write("g.rules", DECK)
    data = (b"name\n" + (b"Imp" + b" " * 100_000 + b"\n") * 110)[: 10 * MEGABYTE]
    Path("cards.csv").write_bytes(data)
    assert problems("g.rules") == ""
    Path("cards.csv").write_bytes(data + b" ")
    assert problems("g.rules").startswith("g.rules:5:18: 'cards.csv' takes the rulebook past the limit of 10 MB")
