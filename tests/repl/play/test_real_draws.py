import pytest

from rulebones.interpreter import resume
from rulebones.interpreter.session.narration import story

BONES = "game_of_bones --real-draws --bot greedy"
DEAL = ("5 4 3 2 1", "20, 15, 10, 9, 0/8")


def flat(text):
    return " ".join(text.split())


def test_the_question_names_the_pile_and_whom_the_card_is_for(play):
    played = play(BONES, *DEAL, "eval [b.value for b in first(players).hand]", "eval [s.needs for s in table]")
    assert "From bone pile to Player 1's hand: Bone value 1 | Bone value 2" in played.replies[0]
    assert "From crypt to table: Skeleton needs 7 |" in played.replies[1]
    assert played.replies[3:5] == ["5, 4, 3, 2, 1", "20, 15, 10, 9, 8"]
    assert played.text.count("drawn>") == 2


def test_a_card_that_cannot_come_is_refused_with_the_reason(play):
    replies = list(map(flat, play(BONES, "6", "skel 7", "bone", "1 1 1 1 1", "20, 20, 7").replies))
    assert "There is no card '6'." in replies[1]
    assert "Skeleton needs 7 cannot come next: it cannot have been in bone pile" in replies[2]
    assert "'bone' could be Bone value 1 | Bone value 2" in replies[3]
    assert "Skeleton needs 20 cannot come next: it is in table. What followed it was not taken: 7." in replies[5]


@pytest.mark.parametrize("seed", range(4))
def test_cards_that_the_computer_gave_a_bot_can_still_come(play, seed):
    """All eight fives come to one player, whatever the bot was holding."""
    lines = ("5 5 5 5 5 5 5 5", "5", "1", "7, 7, 7", "eval count(b for b in first(players).hand if b.value is 5)")
    played = play(f"{BONES} --set hand_size=9 --set table_size=3 --players 4 --seed {seed}", *lines)
    assert "all 8 are in Player 1's hand" in flat(played.replies[2])
    assert played.replies[5] == "8"


@pytest.mark.parametrize("value", range(1, 6))
def test_a_bots_card_is_asked_for_when_it_is_played(play, value):
    played = play(BONES, *DEAL, "play 1 on 0/20", "1", str(value), "eval sum(s.total for s in table)")
    assert "Player 2: play a Bone on" in played.replies[4]
    assert "From Player 2's hand to Skeleton's bones" in played.replies[4]
    assert played.replies[6] == str(1 + value)


def test_an_author_names_a_bots_hand_as_it_is_dealt(play):
    played = play("kuhn_poker --real-draws --bot random --author", "k", "j", "eval last(players).hand")
    assert "From pile to Player 2's hand: Jack | Queen\n" in played.replies[1] + "\n"
    assert "Jack" in played.replies[3]


def test_a_rival_names_their_own_hand_with_the_screen_to_themselves(play):
    played = play("kuhn_poker --real-draws", "king", "king", "queen", "bet", "call")
    assert "Pass the screen to Player 2." in played.replies[1]
    assert "Player 2's hand: Jack | Queen | King" in played.replies[1], "the list must not tell what Player 1 holds"
    assert "King cannot come next: it has come up already." in flat(played.replies[2])
    assert "Player 1 wins." in played.text


@pytest.mark.parametrize("seed", range(6))
def test_a_pile_dealt_from_a_pile_is_asked_about_when_it_is_turned_up(play, seed):
    lines = ("turn", "Salt, Spilt", "turn", "crow", "turn", "owl", "do", "eval told")
    played = play(f"omens.rules --real-draws --seed {seed}", *lines)
    assert "drawn>" not in played.text.partition("> turn")[0]
    assert "Owl cannot come next: it cannot have been in fate" in flat(played.replies[6])
    assert "Salt, Spilt, Crow, Doom" in played.replies[8].replace('"', "")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("wait", [(), ("weigh",)])
def test_rules_that_read_a_face_down_card_ask_only_what_shows(play, seed, wait):
    played = play(f"omens.rules --real-draws --seed {seed}", "weigh", "heavy", *wait, "turn", "crow", "owl", "log")
    assert "#1 It is heavy." in played.replies[1] and "#2 It is light." in played.replies[1]
    assert "Crow cannot come next: with it there, the game would not have gone as it has." in flat(played.text)
    assert "It is heavy." in played.replies[-2] and "told: Owl" in played.replies[-2]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("card", "verdict"), [("queen", "high"), ("king", "high"), ("jack", "low")])
def test_a_card_dealt_long_ago_is_asked_about_when_the_rules_read_it(play, folder, seed, card, verdict):
    (folder / "tell.rules").write_text(
        'variant "Tell" of "kuhn_poker"\nzone spare of Card, hidden\n'
        "replace phase main\n  shuffle pile\n  deal 1 from pile to spare\n  ask first(players)\n"
        '  say if first(spare).rank > 1 then "high" else "low"\n  ask first(players) for n in 1..2\n'
        "remove action check\nremove action bet\nremove action fold\nremove action call\n"
        'remove scenario a_called_bet_pays_the_higher_card_two\naction go "go" during main\n  say "Well?"\n'
    )
    played = play(f"tell.rules --real-draws --bot random --seed {seed}", "go", card, "log")
    assert "This depends on a face-down card from pile." in played.replies[1]
    assert played.replies[3].split()[-1] == verdict


@pytest.mark.parametrize("seed", range(3))
def test_two_face_down_cards_that_are_added_up_are_asked_about_once(play, folder, seed):
    (folder / "sum.rules").write_text(
        'game "Sum"\n  players 1\ncard C\n  has n: number\ndeck pile of C\n'
        "  | n |\n  | 1 |\n  | 2 |\n  | 4 |\n  | 8 |\n"
        "zone pot of C, hidden\nphase main\n  shuffle pile\n  deal 2 from pile to pot\n"
        '  say "Total {sum(c.n for c in pot)}."\n  ask first(players) for n in 1..2\n'
    )
    played = play(f"sum.rules --real-draws --seed {seed}", "total 10")
    assert all(f" Total {total}." in played.replies[0] for total in (3, 5, 6, 9, 10, 12))
    assert played.replies[1].split()[:2] == ["Total", "10."]


def test_a_card_whose_place_is_known_is_not_asked_for_again(play):
    played = play("omens.rules --real-draws", "turn", "owl", "bury", "turn", "doom", "turn", "comet", "turn", "log")
    assert played.text.count("drawn>") == 3 and played.replies[-2].endswith("told: Owl")


def test_a_pick_among_cards_is_asked_for(play):
    played = play("omens.rules --real-draws", "turn", "owl", "turn", "doom", "spin", "comet", "owl", "spin", "doom")
    assert "Picked at random: Owl | Doom" in played.replies[5]
    assert "Comet cannot come next: it is not among those to pick from." in flat(played.replies[6])
    assert "points at Owl" in played.replies[7] and "points at Doom" in played.replies[9]


def test_enter_alone_gives_the_game_that_the_seed_would(play):
    lines = ("1", "1", "log all")
    asked = play(BONES, *[""] * 10, "1", *[""] * 8, "log all")
    assert asked.replies[-2] == play("game_of_bones --bot greedy", *lines[1:]).replies[-2] != ""


def test_undo_quit_resume_and_saves(play, folder):
    play("omens.rules --real-draws", "turn", "undo", "turn", "owl", "undo", "turn", "comet", "turn", "quit")
    resumed = play("--resume", "turn", "owl", "save a.json", "load a.json", "turn", "")
    assert resumed.text.count("drawn>") == 2 and "told: Doom" in resumed.replies[6]
    told = [line for line in story(resume(folder / "a.json")) if "told" in line]
    assert told == ["From fate to told: Comet", "From fate to told: Owl"]


def test_a_scenario_draws_its_own_cards(play):
    played = play("kuhn_poker --real-draws --scenario a_called_bet_pays_the_higher_card_two")
    assert played.status and "--real-draws cannot go with a scenario" in played.errors
