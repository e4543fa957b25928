from pathlib import Path

import pytest

from rulebones.grammar import nodes
from rulebones.grammar.naming import member_names
from rulebones.interpreter import RulebookError, load
from rulebones.interpreter.loading import Conflict, rulebook_from_text

SAY_ONE = '  rule: before turn\n    say "one"\n'
OWL = '  piece "Old Owl" with hp = 4\n    rule hoot: after turn\n      say "hoot"\n'
END = "  expect true\n"

# A patch, and the edit to the base's text that it stands for.
PATCHES = [
    ("zone bag of Unit", END, END + "zone bag of Unit\n"),
    ("set size to 3", "size = 5", "size = 3"),
    ("replace define size = 2", "option size = 5, from 1 to 9", "define size = 2"),
    ("replace rule first: modify Unit.speed to 1", 'after turn\n  say "first"', "modify Unit.speed to 1"),
    ('replace deck spent of Unit\n  piece "X"', "zone spent of Unit", 'deck spent of Unit\n  piece "X"'),
    ("remove rule first", 'rule first: after turn\n  say "first"\n', ""),
    ("remove symbols hit", "hit, miss", "miss"),
    ("remove scenario plain", "scenario plain\n" + END, ""),
    ("remove piece Hero", "piece Hero extends Unit\n", ""),
    ("remove zone spent\ntrack spent = 0", "zone spent of Unit\n", "", END, END + "track spent = 0\n"),
    ("replace has Unit.hp = 7", "has hp = 1", "has hp = 7"),
    ("remove has Unit.flying", "  has flying = false\n", ""),
    ("replace track turn.left = 2", "left = 1", "left = 2"),
    ("replace define Player.score = 1", "score = 0", "score = 1"),
    ("replace define Unit.speed(n = 1) = n", "speed = 2", "speed(n = 1) = n"),
    ('replace show Unit "?"', '"{name}"', '"?"'),
    ("remove show Unit", '  show "{name}"\n', ""),
    ("remove rule tough.soak", '  rule soak: after turn\n    say "soak"\n', ""),
    ("remove rule old_owl.hoot", OWL, '  piece "Old Owl" with hp = 4\n'),
    ("remove rule Unit.before_turn_2", '  rule: before turn\n    say "two"\n', ""),
    ("remove rule Unit.before_turn", SAY_ONE + "  rule:", "  rule before_turn_2:"),
    ("remove action Unit.rest", '  action "rest a while" during turn\n    say "zz"\n', ""),
    ("extend piece Unit\n  has x = 1\n  replace has hp = 2", "hp = 1", "hp = 2", '"zz"\n', '"zz"\n  has x = 1\n'),
    ("extend player\n  track gold = 0", "score = 0\n", "score = 0\n  track gold = 0\n"),
    ("player\n  track gold = 0", "score = 0\n", "score = 0\n  track gold = 0\n"),
    ("extend enum Reach: any", "near, far", "near, far, any"),
    ("extend deck units\n  | name |\n  | Ant |", OWL, OWL + "  | name |\n  | Ant |\n"),
    ('extend deck units\n  piece "Imp" with hp = 9', OWL, OWL + '  piece "Imp" with hp = 9\n'),
    ('remove piece "Orc" from units', "  | Orc  | 2  |\n", ""),
    ('remove card "Orc"', "  | Orc  | 2  |\n", ""),
    ('extend deck units\n  remove piece "Old Owl"', OWL, ""),
    ('replace piece "Orc" in units with hp = 8', "| Orc  | 2  |", 'piece "Orc" with hp = 8\n  | name | hp |'),
]


@pytest.mark.parametrize("case", PATCHES, ids=lambda case: case[0])
def test_a_patch_is_the_same_as_editing_the_base(case, variant, load):
    patch, *edits = case
    text = Path("base.rules").read_text()
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert text.count(old) == 1
        text = text.replace(old, new)
    patched, edited = load(variant("a", patch)), rulebook_from_text(text)
    assert patched.diagnostics == edited.diagnostics == ()
    assert patched.declarations == edited.declarations


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        ("track size = 1", ["a.rules:2:7: there is already an option 'size'", "base.rules:5:8"]),
        ("track near = 1", ["already a value 'near' in an enum 'Reach'"]),
        ("symbols hit", ["already a symbol 'hit'"]),
        ("extend enum Reach: far", ["already a value 'far'"]),
        ('action turn "x"\n  say "x"', ["already a phase 'turn'"]),
        ("extend piece Unit\n  track hp = 1", ["already a field 'Unit.hp'"]),
        ("extend deck units\n  | name |\n  | Orc |", ["a.rules:4:", 'already a card "Orc"', "base.rules:30:"]),
        ("remove rule frist", ["a.rules:2:1: the rules under this variant have no rule 'frist'", "mean 'first'"]),
        ("set sise to 1", ["no option 'sise' to set", "mean 'size'"]),
        ("set spent to 1", ["no option 'spent', but a zone 'spent'"]),
        ("remove action turn", ["Write `remove phase`"]),
        ("replace define score = 1", ["There is a define 'Player.score'"]),
        ("replace define Hero.speed = 1", ["There is a define 'Unit.speed'"]),
        ("replace define Unt.speed = 1", ["There is no 'Unt'. Did you mean 'Unit'?"]),
        ("extend piece Unit\n  remove has hpp", ["'Unit.hpp'", "mean 'hp'"]),
        ('remove card "Ork"', ['no card "Ork"', "mean 'Orc'"]),
        ("extend deck unit\n  | hp |\n  | 1 |", ["no deck 'unit' to extend", "mean 'units'"]),
        ("remove rule first\nremove rule first", ["a.rules:3:1", "removed here: a.rules:2:1"]),
        ("extend deck units of Hero\n  | hp |\n  | 1 |", ["'units' holds another kind"]),
        ("set size to 1\nset size to 2", ["sets 'size' twice"]),
        ('deck more of Unit\n  piece "Imp"\nremove piece "Imp"', ["in 'units' and 'more'"]),
    ],
)
def test_a_patch_that_does_not_fit_says_why(patch, words, variant, load):
    [error] = load(variant("a", patch)).diagnostics
    assert not isinstance(error, Conflict)
    assert [word for word in words if word not in str(error)] == [], str(error)


def test_namespaces_are_apart(variant, load):
    body = "track turn = 0\ndefine size(n: number) = n\nmetric plain = 1\ninvariant plain\n  expect true"
    assert load(variant("a", body)).diagnostics == ()


CLASHES = [
    ("replace define Player.score = 1", "replace define Player.score = 2"),
    ("remove rule first", "remove rule first"),
    ("remove rule first", "replace rule first: modify Unit.speed to 1"),
    ("set size to 1", "set size to 2"),
    ("set size to 1", "replace option size = 1"),
    ("replace piece Unit", "extend piece Unit\n  has x = 1"),
    ("replace piece Unit", "replace has Unit.hp = 2"),
    ("remove piece Unit", "remove rule Unit.before_turn"),
    ("replace deck units of Unit", 'remove card "Orc" from units'),
    ("replace deck units of Unit", 'remove card "Orc"'),
    ("replace deck units of Unit", "remove rule old_owl.hoot"),
    ("remove deck units", "remove rule old_owl.hoot"),
    ('remove card "Orc"', 'replace piece "Orc" in units'),
    ('remove card "Orc"', 'extend deck units\n  piece "Orc" with hp = 9'),
    ("track gold = 1", "track gold = 2"),
    ("extend enum Reach: any", "extend enum Reach: any"),
    ("extend player\n  track gold = 1", "player\n  track gold = 1"),
]


@pytest.mark.parametrize(("one", "other"), CLASHES)
def test_variants_that_clash_name_both_places_in_either_order(one, other, variant, load):
    files = [variant("a", one), variant("b", other)]
    for first, second in files, files[::-1]:
        rulebook = load("base.rules", first, second)
        [conflict] = rulebook.diagnostics
        assert rulebook.conflicts == (conflict,), str(conflict)
        assert (conflict.span.source.name, conflict.related[0][0].source.name) == (second, first)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("set size to 1", "set size to 1"),
        ("replace has Unit.hp = 2", "replace has Unit.flying = true"),
        ("remove rule Unit.before_turn", "remove rule Unit.before_turn_2"),
        ('remove card "Orc"', 'replace piece "Elk" in units'),
    ],
)
def test_variants_that_change_different_things_stack_in_either_order(one, other, variant, load):
    a, b = variant("a", one), variant("b", other)
    assert load(a, b).diagnostics == ()
    assert load(a, b).declarations == load(b, a).declarations


def test_a_variant_of_a_variant_overrides_it_and_applies_it_once(variant, load):
    variant("a", "set size to 1\ntrack gold = 0\nreplace define Player.score = 1")
    variant("b", "set size to 2\nreplace define Player.score = 2", of="a")
    variant("c", "track fame = 0", of="a")
    for stack in ("b.rules", "c.rules"), ("base.rules", "a.rules", "b.rules", "c.rules", "a.rules"):
        rulebook = load(*stack)
        assert rulebook.diagnostics == ()
        assert [header.title for header in rulebook.variants] == ["A", "B", "C"]
        assert rulebook.declarations[0].default == nodes.Number(2)


def test_with_patches_the_rules_it_is_stacked_on(write, variant, load):
    write("other.rules", 'game "Other"\n  players 1\noption size = 1\n')
    rulebook = load("other.rules", variant("a", "set size to 3\nextend player\n  track gold = 0"))
    assert rulebook.diagnostics == ()
    assert (
        rulebook.declarations
        == rulebook_from_text('game "X"\noption size = 3\nplayer\n  track gold = 0\n').declarations
    )
    [warning] = load("other.rules", variant("b", "set size to 3", of="gone")).diagnostics
    assert warning.severity == "warning"


@pytest.mark.parametrize("name", ["a", "a.rules", "A"])
def test_a_variant_may_declare_a_conflict(name, variant, load):
    a, b = variant("a"), variant("b", header=f'conflicts with "{name}"')
    assert [len(load(*stack).conflicts) for stack in ([b], [a, b], [b, a])] == [0, 1, 1]


def test_players_must_suit_every_variant(variant, load):
    wide, few, many = (variant(n, header=f"players {p}") for n, p in [("a", "1 to 6"), ("b", "2 to 3"), ("c", "5")])
    assert load(wide).header.players == nodes.Players(1, 6)
    assert load(few, wide).header.players == nodes.Players(2, 3)
    assert len(load(few, many).conflicts) == 1
    assert load(variant("d", of="b", header="players 5")).header.players == nodes.Players(5, 5)


def test_a_scenario_is_inherited_unless_its_author_saw_the_whole_stack(variant, load):
    a, b = variant("a", "scenario of_a\n" + END), variant("b", "scenario of_b\n" + END)
    assert load("base.rules").inherited_scenarios == set()
    assert load(a).inherited_scenarios == {"plain"}
    assert load(a, b).inherited_scenarios == {"plain", "of_a", "of_b"}
    assert load(variant("c", "replace scenario plain\n" + END, of="a")).inherited_scenarios == {"of_a"}


def test_a_game_cannot_patch(write, load):
    [error] = load(write("g.rules", 'game "G"\noption n = 1\nset n to 2\n')).diagnostics
    assert str(error).startswith("g.rules:3:1: `set` belongs in a variant")


def test_every_mistake_is_reported_in_one_run_and_none_twice(variant, load):
    rulebook = load(variant("a", "track gold = = 1\nremove track gold\nremove rule third\nreplace track fame = 1"))
    assert [error.span.line for error in rulebook.diagnostics] == [2, 4, 5]
    assert {"gold", "fame"} <= rulebook.doubtful_names


def test_made_up_names_give_way_to_written_ones():
    text = """game "G"
card K
  has n = 1
  rule: instead of turn
    say "a"
  rule instead_of_turn: after turn
    say "b"
  rule: modify speed to 1
  action "{self}: Drink it" during turn
    say "c"
  action "drink" during turn
    say "d"
"""
    members = rulebook_from_text(text).declarations[0].members
    assert member_names("K", members) == [
        "",
        "instead_of_turn_2",
        "instead_of_turn",
        "modify_speed",
        "drink",
        "drink_2",
    ]


def test_a_replaced_kind_or_enum_keeps_what_the_games_other_files_add_and_use(tmp_path):
    files = {
        "game": 'game "G"\n  players 1\ninclude "more.rules"\nenum Mood: calm\ncard Coin\n  has worth = 1\n'
        "deck purse of Coin\n  | name  |\n  | Penny |\nphase main\n  say doubled",
        "more": "extend enum Mood: wild, idle\nextend card Coin\n  has shine = 3\n  has rust = 4\n"
        '  define glow = shine + worth\ndefine doubled = "{2 * first(purse).glow} {wild}"',
        "v": 'variant "V" of "game.rules"\nreplace enum Mood: calm, sad\nreplace card Coin\n  has worth = 5',
    }
    for name, text in files.items():
        (tmp_path / f"{name}.rules").write_text(text)
    game = load(tmp_path / "v.rules").start(seed=0)
    assert game.evaluate("doubled") == "16 wild"
    assert game.evaluate('"{Mood}"') == "calm, sad, wild"
    with pytest.raises(RulebookError, match="no 'rust'"):
        game.evaluate("first(purse).rust")
