"""The page that `bones print` writes, as Chromium prints it. Lengths are measured in the PDF, in millimetres."""

from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfReader, Transformation

from rulebones.interpreter.loading import bundled

pytestmark = pytest.mark.slow

PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
MM = 25.4 / 72
CUT_OFF = """parts => parts
    .filter(part => part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1)
    .map(part => part.textContent)"""
PARTS = ".card-head, .card-text, .card-stat, .card-footer span, .card-titled .card-frame, .rules"


@pytest.fixture
def opened(bones, browser):
    """Prints some rules, and opens the page. It must fetch nothing, and must open no dialog."""
    page, events = browser.new_page(), []
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or events.append(request.url))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))

    def open_page(line):
        ran = bones(f"print {line} --out page.html --json")
        assert ran.status == 0, ran.err
        page.goto(Path("page.html").resolve().as_uri())
        return page, ran.json

    yield open_page
    page.close()
    assert events == []


def pages_of(page, **options):
    return PdfReader(BytesIO(page.pdf(**options))).pages


def size_of(sheet):
    return float(sheet.mediabox.width) * MM, float(sheet.mediabox.height) * MM


def cards_on(sheet):
    """The left, top, width and height of each rectangle that is about the size of a card, in reading order."""
    found = set()

    def note(operator, operands, matrix, _):
        if operator == b"re":
            x, y, width, height = map(float, operands)
            corners = [Transformation(tuple(matrix)).apply_on(point) for point in ((x, y), (x + width, y + height))]
            (left, right), (low, high) = (sorted(value * MM for value in axis) for axis in zip(*corners, strict=True))
            if 60 < right - left < 70 and 85 < high - low < 95:
                found.add(tuple(round(each, 1) for each in (left, size_of(sheet)[1] - high, right - left, high - low)))

    sheet.extract_text(visitor_operand_before=note)
    return sorted(found, key=lambda box: (round(box[1] / 10), box[0]))


def places_of(sheet, word):
    """The row and column of each card that has this word on it, counted from the top left of the page."""
    found, (width, height) = set(), size_of(sheet)

    def note(text, matrix, text_matrix, *_):
        if word in text:
            x, y = Transformation(tuple(matrix)).apply_on(text_matrix[4:])
            found.add((int((height - y * MM - 7.5) // 88), int((x * MM - (width - 3 * 63) / 2) // 63)))

    sheet.extract_text(visitor_text=note)
    return found


@pytest.mark.parametrize("paper", PAPERS)
def test_one_page_prints_at_true_size_on_either_paper(opened, paper):
    pages = pages_of(opened("game_of_bones")[0], format=paper)
    assert len(pages) == 2 + 2 * 6  # a sheet of rules, then 40 + 12 cards at nine to a sheet
    assert all(size_of(page) == pytest.approx(PAPERS[paper], abs=0.4) for page in pages)
    assert "Wizards race to finish skeletons." in pages[0].extract_text()
    assert [len(cards_on(page)) for page in pages] == [0, 0, *[9] * 10, 7, 7]
    margin = (PAPERS[paper][0] - 3 * 63) / 2
    expected = [(margin + 63 * column, 7.5 + 88 * row, 63, 88) for row in range(3) for column in range(3)]
    for page in pages[2:12]:
        assert cards_on(page) == [pytest.approx(box, abs=0.4) for box in expected]


@pytest.mark.parametrize("paper", PAPERS)
def test_each_back_lies_behind_its_front(opened, paper):
    pages = pages_of(opened("game_of_bones")[0], format=paper)
    # The fifth sheet has the last four of the 40 bones, and then five skeletons.
    assert places_of(pages[10], "Skeleton") == {(1, 1), (1, 2), (2, 0), (2, 1), (2, 2)}
    assert places_of(pages[11], "Crypt") == {(1, 1), (1, 0), (2, 2), (2, 1), (2, 0)}
    assert places_of(pages[11], "Bone pile") == {(0, 0), (0, 1), (0, 2), (1, 2)}
    width = size_of(pages[12])[0]
    turned_over = sorted((width - left - wide, top) for left, top, wide, _ in cards_on(pages[12]))
    backs = sorted((left, top) for left, top, *_ in cards_on(pages[13]))
    assert backs == [pytest.approx(place, abs=0.5) for place in turned_over]


@pytest.mark.parametrize("paper", PAPERS)
def test_the_page_can_ask_for_its_paper(opened, paper):
    page, _ = opened(f"kuhn_poker --paper {paper} --no-backs --no-rules")
    (sheet,) = pages_of(page, prefer_css_page_size=True)
    assert size_of(sheet) == pytest.approx(PAPERS[paper], abs=0.4)
    assert [box[2:] for box in cards_on(sheet)] == [pytest.approx((63, 88), abs=0.4)] * 3


def test_the_backs_of_a_deck_are_all_alike(opened):
    page, _ = opened("fiefdom --players 1")
    assert len(set(page.locator(".card-back").evaluate_all("backs => backs.map(back => back.outerHTML)"))) == 1


def assert_the_fronts_start_on_a_new_sheet(page, report):
    pages = pages_of(page, format="Letter")
    assert len(pages) == report["pages"]
    if report["sheets"]:
        assert next(number for number, each in enumerate(pages, 1) if cards_on(each)) % 2 == 1


@pytest.mark.parametrize("name", [each.name for each in bundled() if not each.is_variant])
def test_no_bundled_game_has_text_cut_off_or_a_page_that_runs_over(opened, name):
    page, report = opened(name)
    assert page.locator(PARTS).evaluate_all(CUT_OFF) == []
    assert_the_fronts_start_on_a_new_sheet(page, report)


@pytest.mark.parametrize(
    "words", ["Move one of them. ", "WWW MMM ", "Жёлтый щит ", "骨を一枚引く。", "اسحب بطاقة ", "unbroken"], ids=ascii
)
def test_a_text_either_fits_or_is_reported(opened, write, words):
    texts = [(words * 400)[:length].strip() for length in (30, 100, 200, 300, 450, 600, 800, 1000, 2500)]
    rows = "".join(f"  | N{number} | {text} |\n" for number, text in enumerate(texts))
    header = f'game "G"\n  "{words * 900}"\n  players 1\ncard C\nphase main\n  end game\n'
    page, report = opened(write("g.rules", f"{header}deck d of C\n  | name | description |\n{rows}"))
    cut_off = set(map(str.strip, page.locator(".card-text").evaluate_all(CUT_OFF)))
    reported = {text for n, text in enumerate(texts) if any(f"'N{n}'" in e["message"] for e in report["warnings"])}
    assert texts[-1] in cut_off <= reported
    assert not reported & set(texts[:4])
    assert_the_fronts_start_on_a_new_sheet(page, report)


def test_a_rulebooks_text_stays_text(opened, write):
    markup = "</style><img src=x onerror=alert(1)><script>alert(2)</script>"
    write("a'b).svg", '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(3)"><script>alert(4)</script></svg>')
    lines = "".join(f'\n            {part} "{markup}"' for part in ("title", "footer", "back", "corner", "stat"))
    text = f"""
        game "{markup}"
          "{markup}"
          players 1
        card C
          has paint = "red;position:fixed"
          face{lines}
            text description as "{markup}"
            picture "a'b).svg"
            colour paint
        deck d of C
          card "{markup}"
            "{markup}"
        phase main
          say "{markup}"
        """
    page, _ = opened(write("g.rules", text))
    assert page.locator("img, script").count() == 0
    assert page.title() == markup
    for part in "h1", ".card-title", ".card-footer", ".card-back-title", ".card-corner", ".card-stat", ".card-text b":
        assert page.locator(part).text_content().strip() == markup
    assert "fixed" not in page.locator(".card-titled").get_attribute("style")
    assert "data:image/svg+xml" in page.locator(".card-picture").evaluate("e => getComputedStyle(e).backgroundImage")
