"""The rules may go on asking about an action or an ability that a variant has removed."""

import pytest

from rulebones.interpreter import RulebookError, load

GAME = """game "Base"
  players 1
track story = ""
piece Unit
ability tough of Unit
  "Hard to hurt."
deck units of Unit, open, in play
  piece "Imp"
action nap during main
  set story to story + "nap "
phase main
  set story to "{can(nap)} {has_ability(first(units), tough)} "
  BODY
  end game
"""
ALONE = "if can(nap)\n    do nap"
WITH_ELSE = f'{ALONE}\n  else\n    set story to story + "else"'
SECOND = 'if empty(units)\n    say "None."\n  else if can(nap)\n    do nap\n  else\n    set story to story + "else"'
GRANT = "rule: before main\n  grant tough to units\n"


@pytest.fixture
def story(write, variant):
    def story(body, patch):
        write("base.rules", GAME.replace("BODY", body))
        return load("base.rules", [variant("less", patch)]).start().evaluate("story").split()

    return story


@pytest.mark.parametrize(("body", "ending"), [(ALONE, []), (WITH_ELSE, ["else"]), (SECOND, ["else"])])
def test_a_removed_action_cannot_be_taken(story, body, ending):
    assert story(body, GRANT) == ["true", "true", "nap"]
    assert story(body, GRANT + "remove action nap") == ["false", "true", *ending]


def test_nothing_has_a_removed_ability(story):
    assert story(ALONE, "remove ability tough") == ["true", "false", "nap"]


def test_a_name_that_is_declared_anew_is_asked_about_as_usual(story):
    again = 'remove action nap\naction nap during main\n  set story to story + "doze"'
    assert story(ALONE, again) == ["true", "false", "doze"]


def test_an_unguarded_use_is_still_a_mistake(story):
    with pytest.raises(RulebookError, match="nap"):
        story("do nap", "remove action nap")
