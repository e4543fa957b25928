"""`bones new --like`."""

from pathlib import Path

import pytest

from rulebones.interpreter.loading import bundled, load_rulebook

GAMES = [each for each in bundled() if not each.is_variant]


def every_file():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_copy_is_the_same_game_in_files_of_its_own(bones, game):
    made = bones("new mine --json --like", game.name).json
    assert made["like"] == game.name and set(map(Path, made["files"])) == set(every_file())
    main, *others = map(Path, made["files"])
    assert main.read_bytes() == game.path.read_bytes().replace(f'game "{game.title}"'.encode(), b'game "Mine"')
    assert all(file.read_bytes() == (game.path.parent / file.relative_to(main.parent)).read_bytes() for file in others)
    copy = load_rulebook(main, for_play=True)
    assert (copy.header.title, copy.diagnostics) == ("Mine", ())
    assert all(path.is_relative_to(Path.cwd().resolve()) for path in copy.paths.values())


def test_the_next_steps_of_a_copy_work(bones):
    ran = bones("new --like pig")
    assert "bones play my_game.rules" in ran.out and list(every_file()) == [Path("my_game.rules")]
    assert bones("simulate my_game.rules --games 2 --bot hold_at_20").out.startswith("My Game: 2 games")
    assert bones("test my_game.rules --only holding_banks_the_turn_and_a_one_loses_it").status == 0


@pytest.mark.parametrize(("name", "title"), [("it's {odd}", "It's {odd}"), (r"a\1", r"A\1"), ("pig", "Pig")])
def test_any_name_becomes_the_title(bones, name, title):
    bones("new --like kuhn_poker", name)
    assert load_rulebook(f"{name}.rules").header.title == title


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--like pigg", f"Did you mean 'pig'? The games are: {', '.join(game.name for game in GAMES)}."),
        ("--like teams", "--like game_of_bones to copy its game, or --of teams"),
        ("--like pig --of pig", "not both"),
        ("--like pig --decks", "--decks needs --of"),
        ("taken --like pig", "already a file 'taken.rules'"),
        ("full --like too_many_bones", "already a folder 'full'"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(bones, write, line, words):
    write("taken.rules", "precious")
    write("full/notes.txt", "precious")
    before, ran = every_file(), bones(f"new {line}")
    assert ran.status == 2 and words in ran.err
    assert every_file() == before


@pytest.mark.parametrize("command", ["list", "new"])
def test_a_newcomer_is_told_of_it(bones, command):
    assert "--like GAME" in bones(command).out
