"""The fresh deals of version 0.1.0, which wrote each `format_1/redeal_*.json`. `test_released.py` plays those out."""

import json
import warnings
from pathlib import Path

import pytest

from rulebones.interpreter import resume
from rulebones.interpreter.game.format_1 import mixes
from rulebones.interpreter.game.format_1.redealing import redealt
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
    start = steps_of(game.past)[0]
    before = game.rules.replayer.state_at(start)
    deals = [redealt(game.rules.engine, before, start, seat, seed) for seed in range(30)]
    places = zip(*([thing.name for things in deal.contents for thing in things] for deal in deals), strict=True)
    assert sorted({"".join(sorted(set(names))) for names in places if len(set(names)) > 1}) == groups
    assert digest(before) == digest(game.rules.replayer.state_at(start))


def test_a_game_with_a_fresh_deal_can_be_dealt_afresh_and_saved_again(tmp_path):
    game = resume(SAVES / "redeal_unshuffled.json")
    deals = [game.resample(0, seed) for seed in range(6)]
    assert len({digest(deal.state) for deal in deals}) > 1
    for deal in deals:
        assert deal.view(0) == game.view(0)
        deal.choose("2")
        deal.save(tmp_path / "again.json")
        with warnings.catch_warnings(action="error"):
            assert digest(resume(tmp_path / "again.json").state) == digest(deal.state)


def test_many_fresh_deals_replay_each_step_once(monkeypatch):
    game = resume(SAVES / "redeal_unshuffled.json")
    played, perform = [], mixes.perform
    monkeypatch.setattr(mixes, "perform", lambda *arguments: (played.append(arguments[-1]), perform(*arguments)))
    past = Past(None, game.start)
    for seed in range(10):
        past = Past(past, Redeal(0, seed))
    game.rules.replayer.state_at(past)
    assert played == [game.start]
