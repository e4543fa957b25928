"""Generated rulebooks play the same once their decks have been written out as spreadsheets."""

from random import Random

import pytest

from rulebones.interpreter import RulebookError, RuleError, load
from rulebones.interpreter.authoring.deck_sheets import changed_cards, deck_files
from rulebones.interpreter.game.records import position
from rulebones.interpreter.runtime import limits

from .generator import generate


def positions(rules):
    found, random = [], Random(1)
    try:
        game = rules.start(seed=1)
        while not game.over and len(found) < 30:
            found.append((position(game.state), game.choices.labels))
            game.act(random.randrange(len(game.choices)))
        return [*found, position(game.state)]
    except RuleError as error:
        return [*found, error.diagnostic.message]


@pytest.mark.slow
def test_generated_rulebooks_play_the_same_from_their_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 100_000)
    compared = 0
    for seed in range(30):
        (folder := tmp_path / str(seed)).mkdir()
        (folder / "game.rules").write_text(generate(Random(seed), shuffling=bool(seed % 2)), encoding="utf-8")
        try:
            base = load(folder / "game.rules")
        except RulebookError:
            continue
        for path, data in deck_files(folder / "box.rules", base).items():
            path.write_bytes(data)
        variant = load(folder / "box.rules")
        assert not changed_cards(base, variant) and positions(variant) == positions(base), seed
        compared += 1
    assert compared > 15
