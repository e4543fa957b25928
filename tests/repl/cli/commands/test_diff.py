def test_diff_names_each_change(bones, write):
    write("v.rules", 'variant "V" of "pig"\nset goal to 50\nremove strategy hold_at_20\nmetric m = goal\n')
    found = bones("diff", "pig", "v.rules", "--json").json["differences"]
    assert sorted((each["change"], each["sort"], each["name"]) for each in found) == [
        ("added", "metric", "m"),
        ("changed", "option", "goal"),
        ("removed", "strategy", "hold_at_20"),
    ]
    text = bones("diff", "pig", "v.rules").out
    assert "(v.rules:2)\n  - option goal = 100, from 1 to 1000\n  + option goal = 50, from 1 to 1000\n" in text
    assert text.endswith("1 added, 1 changed, 1 removed.\n")


def test_diff_shows_the_cells_of_a_changed_card(bones, write):
    bones("new", "one")
    with open("one.rules", encoding="utf-8") as file:
        write("two.rules", file.read().replace("| Topaz   | 3 ", "| Topaz | 4 "))
    assert "\n    points: 3 → 4\n" in bones("diff", "one.rules", "two.rules").out


def test_diff_needs_something_to_compare(bones):
    assert bones("diff", "pig").status == 2
