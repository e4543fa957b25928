def test_list_puts_variants_under_their_game(bones):
    lines = bones("list").out.splitlines()
    place = next(place for place, line in enumerate(lines) if line.startswith("game_of_bones "))
    assert "2 to 4 players" in lines[place] and lines[place + 1].startswith("  exact_fit ")
    games = {game["name"]: game for game in bones("list", "--json").json["games"]}
    assert {each["name"]: each["players"] for each in games["game_of_bones"]["variants"]}["teams"] == [4, 4]
