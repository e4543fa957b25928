"""The fresh deals of version 0.1.0, which wrote each `format_1/redeal_*.json`. `test_released.py` plays those out."""

import json
import warnings
from pathlib import Path

import pytest

from rulebones.interpreter import resume
from rulebones.interpreter.game.format_1 import mixes
from rulebones.interpreter.game.format_1.redealing import exchanged, redealt
from rulebones.interpreter.game.history import Past, Redeal, steps_of
from rulebones.interpreter.game.records import digest

SAVES = Path(__file__).parent / "format_1"


@pytest.mark.parametrize("name", ["secrets_in_a_scenario", "pruned_mixes"])
def test_a_fresh_deal_survives_being_saved_again(name, tmp_path):
    old = SAVES / f"redeal_{name}.json"
    with warnings.catch_warnings(action="error"):
        resume(old).save(tmp_path / "again.json")
        again = resume(tmp_path / "again.json")
    assert digest(again.state) == json.loads(old.read_text(encoding="utf-8"))["steps"][-1]["digest"]


@pytest.mark.parametrize(("seat", "groups"), [(0, ["ABC", "DEF", "GHI"]), (1, ["ABC"])])
def test_only_things_that_were_mixed_out_of_sight_are_exchanged(seat, groups):
    game = resume(SAVES / "redeal_unshuffled.json")
    engine, start = game.rules.engine, steps_of(game.past)[0]
    before = game.rules.replayer.state_at(start)
    after = redealt(engine, before, start, seat, 7)
    found = exchanged(engine, after, start, seat, 7)
    assert ["".join(thing.name for thing in group) for group in found] == groups
    assert digest(before) == digest(game.rules.replayer.state_at(start))


def test_many_fresh_deals_replay_each_step_once(monkeypatch):
    game = resume(SAVES / "redeal_unshuffled.json")
    played, perform = [], mixes.perform
    monkeypatch.setattr(mixes, "perform", lambda *arguments: (played.append(arguments[-1]), perform(*arguments)))
    past = Past(None, game.start)
    for seed in range(10):
        past = Past(past, Redeal(0, seed))
    game.rules.replayer.state_at(past)
    assert played == [game.start]
