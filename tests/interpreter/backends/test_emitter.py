from rulebones.interpreter import load_text

SLOW_QUESTION = """
game "Slow question"
  players 1
phase main
  ask first(players) for go in [1]
  ask first(players) for n in [n for n in 1..5000 if n > 4998]
"""


def test_memory_can_be_measured_while_a_record_s_field_is_worked_out():
    game = load_text(SLOW_QUESTION).start()
    game.state.until_measuring = 0
    game.choose("1")
    assert game.choices.labels == ["4999", "5000"]
