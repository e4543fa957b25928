"""Draws the README's pictures from real play: `python tests/pictures.py`."""

import io
import os
import re
import sys
import tempfile
from pathlib import Path

from rich._export_format import CONSOLE_SVG_FORMAT
from rich.console import Console
from rich.text import Text

from rulebones.interpreter import load
from rulebones.interpreter.session import Opening, Preferences
from rulebones.repl.terminal.drawing.screen import Screen
from rulebones.repl.terminal.sitting import sit

FOLDER = Path(__file__).parent.parent / "docs" / "images"
WITHOUT_WEB_FONTS = re.sub(r"@font-face \{\{.*?\}\}", "", CONSOLE_SVG_FORMAT, flags=re.DOTALL)
FORMAT = WITHOUT_WEB_FONTS.replace("<svg ", '<svg xml:space="preserve" ')
DAY_ONE = "hunt Mother;2;Brannock;Ottoline;train Atk;train Dex;Take;learn Stoke;train HP;train Atk;learn Prop;rest;rest"
GAMES = {
    "game_of_bones": (1, {1: "greedy"}, "play 4 on 0/9;play 3 on 0/8;play 1 on 0/10"),
    "too_many_bones": (5, {}, f"{DAY_ONE};Tip;A3;B3;attack Spitting;apply;Lurcher;attack Ditch"),
}


class Output(io.StringIO):
    encoding = "utf-8"


def last_screen(name, seed, bots, lines):
    sys.stdin = io.TextIOWrapper(io.BytesIO(lines.replace(";", "\n").encode() + b"\n"))
    screen = Screen(Output(), terminal=True)
    sit(Opening.new(load(name), seed=seed, preferences=Preferences(bots=bots)), screen=screen)
    *_, last_entry, _farewell = screen.file.getvalue().split("\n> ")
    return f"> {last_entry}\n> "


def main():
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(RULEBONES_AUTOSAVES=folder, TERM="xterm-256color", COLUMNS="80", LINES="24", NO_COLOR="")
        for name, game in GAMES.items():
            console = Console(file=Output(), record=True, width=80)
            console.print(Text.from_ansi(last_screen(name, *game)))
            console.save_svg(FOLDER / f"{name}.svg", title=f"bones play {name}", code_format=FORMAT)


if __name__ == "__main__":
    main()
