"""Ways in which files go wrong."""

import json
import re

SCRAPS = [
    *'"{}()[]|\\#,:.=-',
    *["none", "self", "[]", "[bold", "red]", "[/]", "0", "-1", "9223372036854775807", "1e999", "٣", "ﬁ", "İ"],
    *["\t", "\n", "\r", "\x00", "\x1b[2J", "\x1b]0;title\x07", "\x9b", "\u202e", "\ufeff", "9" * 5000, "../", "{0}%s"],
]
NUMBERS = [-1, 0, 2, 101, 2**64, 10**400, 1.5, float("inf"), float("nan")]
VALUES = [None, True, *NUMBERS, "", "\ud800", [], {}, [[]], *SCRAPS]


def words_mangled(text, rng):
    """Mostly in ways that still parse, so that the checker and the runtime get their share."""
    parts = re.split(r"(\w+)", text)
    words = parts[1::2]
    for _ in range(rng.choice([1, 1, 2, 4])):
        place = rng.randrange(1, len(parts), 2)
        alike = [word for word in words if word.isdigit() == parts[place].isdigit()]
        parts[place] = rng.choice([*rng.choices(alike, k=4), rng.choice(SCRAPS), parts[place] + rng.choice(SCRAPS)])
    return "".join(parts)


def lines_mangled(text, rng):
    lines = text.split("\n")
    line = lines.pop(place := rng.randrange(len(lines)))
    for copy in rng.choice([[], [line], [line, line], ["  " + line], [line.strip()]]):
        lines.insert(rng.choice([place, rng.randrange(len(lines))]), copy)
    return "\n".join(lines)


def bytes_mangled(text, rng):
    data = text if isinstance(text, bytes) else text.encode(rng.choice(["utf-8", "utf-8", "utf-16"]))
    cut = rng.randrange(len(data))
    return data[:cut] + rng.choice([b"", rng.randbytes(1) + data[cut + 1 :], data[cut + rng.randint(1, 50) :]])


def text_mangled(text, rng):
    return rng.choice([words_mangled, words_mangled, lines_mangled, bytes_mangled])(text, rng)


def json_mangled(text, rng):
    """Still JSON, with one part dropped, repeated, renamed or replaced."""
    whole = holder = json.loads(text)
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.85):
            break
        holder = holder[key]
    old, how = holder[key], rng.randrange(6)
    if how == 0:
        del holder[key]
    elif how == 1 and isinstance(holder, list):
        holder.insert(key, old)
    elif how == 1:
        holder[key + rng.choice(SCRAPS)] = holder.pop(key)
    elif how == 2 and isinstance(old, str):
        holder[key] = old + rng.choice(SCRAPS)
    else:
        holder[key] = rng.choice(VALUES)
    return json.dumps(whole) + "\n"
