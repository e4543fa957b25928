"""Draws the manual's pictures from real play: `python tests/pictures.py`. It needs Chromium and Pillow."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright
from rich._export_format import CONSOLE_SVG_FORMAT
from rich.console import Console
from rich.text import Text

from rulebones.interpreter import load
from rulebones.interpreter.playtest.balance.overview import overview
from rulebones.interpreter.session import Opening, Preferences
from rulebones.repl.cli.reports.overview import report_page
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
# What is played before each picture of the table, and what is then clicked on it.
TABLES = {
    "game_of_bones": ("--seed 1 --bot greedy", "play 4 on 0/9;play 3 on 0/8;play 1 on 0/10;play 3 on 0/7", 1),
    "too_many_bones": ("--seed 5", f"{DAY_ONE};Tip;A3;B3;attack Spitting", None),
}

# The top of the page, beside its lower half.
TWO_VIEWS = """<style>body { margin: 0; display: flex } iframe { width: 50vw; height: 100vh; border: 0 }</style>
<iframe src="report.html"></iframe><iframe src="report.html#skill-against-luck"></iframe>"""


class Output(io.StringIO):
    encoding = "utf-8"


def last_screen(name, seed, bots, lines):
    sys.stdin = io.TextIOWrapper(io.BytesIO(lines.replace(";", "\n").encode() + b"\n"))
    screen = Screen(Output(), terminal=True)
    sit(Opening.new(load(name), seed=seed, preferences=Preferences(bots=bots)), screen=screen)
    *_, last_entry, _farewell = screen.file.getvalue().split("\n> ")
    return f"> {last_entry}\n> "


def draw_report(folder):
    figures = overview(load("game_of_bones"), bots="greedy", seed=1, ladder_games=200)
    Path(folder, "report.html").write_text(report_page(figures), encoding="utf-8")
    Path(folder, "views.html").write_text(TWO_VIEWS, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--hide-scrollbars", "--window-size=1640,1064", f"--user-data-dir={folder}"]
    flags += ["--disable-background-networking", "--disable-lcd-text", f"--screenshot={folder}/report.png"]
    subprocess.run(["chromium", *flags, Path(folder, "views.html").as_uri()], check=True, capture_output=True)
    picture = Image.open(Path(folder, "report.png")).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(FOLDER / "report.png", optimize=True)


def draw_table(browser, name, flags, lines, picked):
    """A laptop's screen in light, beside a phone's in dark."""
    command = [sys.executable, "-m", "rulebones.repl", "serve", name, *flags.split(), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        link = json.loads(server.stdout.readline())["seats"][0]
        laptop = browser.new_page(viewport={"width": 1400, "height": 780}, reduced_motion="reduce")
        phone = browser.new_page(viewport={"width": 390, "height": 780}, has_touch=True, color_scheme="dark")
        laptop.goto(link)
        for line in lines.split(";"):
            ticket = laptop.get_attribute("[data-due]", "data-ticket")
            laptop.locator(".choice .label", has_text=re.compile(f"^{line}")).first.click()
            expect(laptop.locator("[data-due]")).not_to_have_attribute("data-ticket", ticket)
        phone.goto(link, wait_until="networkidle")
        if picked is not None:
            laptop.locator(".can").nth(picked).click()
        laptop.mouse.move(0, 0)
        picture = Image.new("RGB", (1806, 780), "white")
        for page, left in (laptop, 0), (phone, 1416):
            picture.paste(Image.open(io.BytesIO(page.screenshot())), (left, 0))
        picture.save(FOLDER / f"table_{name}.png", optimize=True)
        server.terminate()


def main():
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(RULEBONES_AUTOSAVES=folder, TERM="xterm-256color", COLUMNS="80", LINES="24", NO_COLOR="")
        for name, game in GAMES.items():
            console = Console(file=Output(), record=True, width=80)
            console.print(Text.from_ansi(last_screen(name, *game)))
            console.save_svg(FOLDER / f"{name}.svg", title=f"bones play {name}", code_format=FORMAT)
        draw_report(folder)
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
            for name, table in TABLES.items():
                draw_table(browser, name, *table)


if __name__ == "__main__":
    main()
