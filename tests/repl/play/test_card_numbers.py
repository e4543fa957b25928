def test_a_number_that_was_set_outlasts_a_reload_and_a_save(play):
    ask = 'eval named(supply, "Scribe").cost * 1001'
    assert "9009" in play("fiefdom --seed 1 --set Scribe.cost=9", "reload", ask, "save game.json").replies[2]
    assert "9009" in play("--load game.json", ask).replies[1]


def test_a_written_scenario_says_which_numbers_it_needs(play, folder):
    play("game_of_bones --seed 1 --set Bone#1.value=2", "1", "scenario opening opening.rules")
    written = (folder / "opening.rules").read_text()
    assert '# It needs: extend card "Bone#1" with value = 2' in written
