"""Lays a print run out on sheets, and fills the template."""

from base64 import b64encode
from contextlib import suppress
from enum import StrEnum

from ...interpreter import SetupError
from ...interpreter.authoring.printing import CardToPrint, Item, PrintRun, Section
from ..page import environment
from ..page.pictures import PictureError, Pictures
from .rule_pages import rule_pages

CARDS_ON_A_SHEET = 9
_MAX_PICTURE_BYTES = 150_000_000


class Paper(StrEnum):
    either = "either"
    a4 = "a4"
    letter = "letter"


class PrintPage:
    def __init__(self, run: PrintRun, pictures: Pictures, paper: Paper, with_rules: bool, with_backs: bool) -> None:
        self._run, self._pictures, self._paper = run, pictures, paper
        cards = [card for card in run.cards for _ in range(card.copies)]
        self.card_count = len(cards)
        self.sheets = [cards[at : at + CARDS_ON_A_SHEET] for at in range(0, len(cards), CARDS_ON_A_SHEET)]
        self.with_backs = with_backs and bool(cards)
        about = Section("", tuple(Item("", text) for text in run.descriptions))
        self.rule_pages = rule_pages(run.title, [about, *run.sections]) if with_rules or not cards else []
        self.has_blank_page = self.with_backs and len(self.rule_pages) % 2 == 1

    @property
    def first_card_page(self) -> int:
        return len(self.rule_pages) + self.has_blank_page + 1

    @property
    def page_count(self) -> int:
        return self.first_card_page - 1 + len(self.sheets) * (2 if self.with_backs else 1)

    def html(self) -> str:
        urls = self._picture_urls(self._run.cards)
        classes = {name: f"picture-{number}" for number, name in enumerate(urls)}
        template = environment(__package__).get_template("print.html")
        return template.render(run=self._run, page=self, paper=self._paper.value, urls=urls, classes=classes)

    def _picture_urls(self, cards: tuple[CardToPrint, ...]) -> dict[str, str]:
        """Each picture once, however many cards show it. The print run has warned of those that cannot be read."""
        urls, size = {}, 0
        for name in dict.fromkeys(card.face.picture for card in cards if card.face.picture):
            with suppress(PictureError):
                picture = self._pictures.read(name)
                size += len(picture.data)
                urls[name] = f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"
            if size > _MAX_PICTURE_BYTES:
                limit = f"the limit of {_MAX_PICTURE_BYTES // 1_000_000} MB for one page"
                raise SetupError(f"the pictures come to more than {limit}. Shrink them, or print one deck with --deck.")
        return urls
