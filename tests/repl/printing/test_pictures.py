"""Which files can be a face's picture, and how `bones check` reports the others."""

import os
from pathlib import Path

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.game.rules import from_bundle
from rulebones.repl.origin import Origin
from rulebones.repl.page.pictures import PictureError, Pictures

SVG = '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>'
GAME = """
    game "G"
      players 1
    card Tile
      has art = ""
      face
        picture art
    deck tiles of Tile, in play
      | name | art       |
      | One  | art/a.svg |
    phase main
      end game
    """


@pytest.fixture
def pictures(write):
    write("box/art/a.svg", SVG)
    return Pictures(Origin(write("box/g.rules", GAME)))


@pytest.mark.parametrize(
    ("start", "media_type"),
    [
        (b"\x89PNG\r\n\x1a\nIEND", "png"),
        (b"\xff\xd8\xff\xff\xd9", "jpeg"),
        (b"GIF89a", "gif"),
        (b"RIFF\n\0\0\0WEBP", "webp"),
    ],
)
def test_a_pictures_type_comes_from_its_contents(pictures, start, media_type):
    Path("box/b.PNG").write_bytes(start + b"rest")
    picture = pictures.read("b.PNG")
    assert (picture.media_type, picture.data) == (f"image/{media_type}", start + b"rest")


def test_either_slash_leads_into_a_folder(pictures):
    assert pictures.read("art\\a.svg").media_type == pictures.read("art/a.svg").media_type == "image/svg+xml"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("../outside.svg", "not in the rulebook's folder"),
        ("{here}/outside.svg", "not in the rulebook's folder"),
        ("C:\\outside.svg", "not in the rulebook's folder"),
        ("a\0.svg", "not in the rulebook's folder"),
        ("g.rules", "not the name of a picture"),
        ("", "not the name of a picture"),
        ("art/aa.svg", "Did you mean 'a.svg'"),
        ("x" * 5000 + ".png", "there is no picture"),
        ("words.png", "does not hold a picture"),
        ("folder.png", "not a regular file"),
        ("huge.png", "over the limit of 10 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_a_picture_in_the_folder_is_refused(pictures, write, name, words):
    write("outside.svg", SVG)
    write("box/words.png", "<html>words</html>")
    Path("box/folder.png").mkdir()
    with Path("box/huge.png").open("wb") as file:
        file.truncate(10_000_001)
    with pytest.raises(PictureError, match=words):
        pictures.read(name.format(here=Path.cwd()))


@pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")
def test_links_are_followed_only_within_the_folder_and_pipes_are_not_opened(pictures, write):
    Path("box/near.svg").symlink_to("art/a.svg")
    Path("box/far.svg").symlink_to(Path(write("outside.svg", SVG)).resolve())
    Path("box/up").symlink_to("..")
    Path("box/loop.svg").symlink_to("loop.svg")
    os.mkfifo("box/pipe.svg")
    assert pictures.read("near.svg").data == SVG.encode()
    refusals = {"far.svg": "outside", "up/outside.svg": "outside", "loop.svg": "cannot read", "pipe.svg": "regular"}
    for name, words in refusals.items():
        with pytest.raises(PictureError, match=words):
            pictures.read(name)


def test_a_variants_folder_comes_before_its_games(pictures, write):
    write("box/art/b.svg", SVG)
    write("mine/art/a.svg", "<svg id='mine'/>")
    variant = write("mine/v.rules", 'variant "V" of "../box/g.rules"')
    for origin in Origin(variant), Origin("box/g.rules", [variant]):
        assert b"mine" in Pictures(origin).read("art/a.svg").data
        assert Pictures(origin).read("art/b.svg").data == SVG.encode()


def test_rules_from_a_save_read_no_file(pictures):
    unpacked = from_bundle(load("box/g.rules").rulebook.bundle)
    for source in unpacked.rulebook, None:
        with pytest.raises(PictureError, match="no folder"):
            Pictures(source).read("art/a.svg")


def test_a_rulebook_that_has_gone_is_an_error_about_pictures(pictures):
    Path("box/g.rules").unlink()
    with pytest.raises(PictureError, match="can no longer be read"):
        pictures.read("art/a.svg")


def test_check_warns_at_the_row_or_the_line_that_names_a_missing_picture(pictures, bones, write):
    assert "no mistakes found" in bones("check box/g.rules").out
    Path("box/art/a.svg").unlink()
    write("box/v.rules", 'variant "V" of "g.rules"\npiece Token\n  face\n    picture "token.png"\n')
    found = bones("check box/v.rules --json").json["diagnostics"]
    assert [(each["line"], each["message"]) for each in found] == [
        (4, "there is no picture 'token.png'"),
        (9, "there is no picture 'art/a.svg'"),
    ]


def test_a_copy_of_a_bundled_game_brings_its_pictures_and_replaces_none(bones, write):
    write("pictures/giant.svg", SVG)
    assert bones("new mine --like game_of_bones").status == bones("new other --like game_of_bones").status == 0
    assert Path("pictures/giant.svg").read_text(encoding="utf-8") == SVG
    assert "no mistakes found" in bones("check mine.rules").out
    bones("print other.rules --out copy.html")
    assert Path("copy.html").read_text(encoding="utf-8").count("data:image/svg+xml") == 5 + 2


@pytest.mark.parametrize("start", [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"])
def test_a_picture_that_is_cut_short_is_refused(pictures, start):
    Path("box/b.png").write_bytes(start + bytes(50))
    with pytest.raises(PictureError, match="cut short"):
        pictures.read("b.png")
