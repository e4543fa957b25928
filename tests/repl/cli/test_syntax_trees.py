from unittest.mock import Mock

import pytest

from rulebones.interpreter.game import engine


def test_rules_with_a_wrong_name_can_be_read_but_not_those_with_a_lost_line(bones, write):
    assert "gaol" in bones("show", write("v.rules", 'variant "V" of "pig"\nmetric m = gaol\n'), "m").out
    ran = bones("show", write("v.rules", 'variant "V" of "pig"\nmetric m =\n'))
    assert (ran.status, ran.out) == (1, "") and ran.err.startswith("v.rules:2:")


@pytest.mark.parametrize(
    ("command", "rulebooks"),
    [("show pig --set goal=7", 1), ("diff pig --set goal=7", 1), ("diff kuhn_poker pig --set goal=7", 2)],
)
def test_each_rulebook_is_checked_once(bones, monkeypatch, command, rulebooks):
    monkeypatch.setattr(engine, "check", check := Mock(wraps=engine.check))
    assert "option goal = 7" in bones(command).out
    assert check.call_count == rulebooks
