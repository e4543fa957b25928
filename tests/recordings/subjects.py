"""Which rulebooks are recorded, and how much of each."""

import re
from contextlib import chdir
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from zlib import crc32

from rulebones.interpreter import load, load_text

from ..language.test_cases import ALL_CASES

HERE = Path(__file__).parent
TESTS = HERE.parent
NOT_RECORDED = ("language/cases/", "robustness/runaways.rules", "interpreter/backends/rare_calls.rules")
"""The cases are recorded one by one, where a runaway stops depends on the machine, and the last is never played."""
SMALL = ("game_of_bones", "kuhn_poker", "pig", "tic_tac_toe")
"""The bundled games that are recorded among the quick tests."""
LONG = ("examples/drafting.rules",)
"""Their games take too long for the quick tests."""


@dataclass(frozen=True)
class Subject:
    group: str
    """The name of its file under data/."""
    name: str
    rulebook: str
    """A bundled name, a file in `folder`, or what messages call `text`."""
    folder: Path = HERE
    text: str | None = None
    variants: tuple[str, ...] = ()
    games: int = 3
    """How many are played by arbitrary choices. Each strategy plays a third as many, and at least one."""
    first_seed: int = 1
    decisions: int = 60
    """Where a game is cut off."""
    views_every: int = 1
    """How many decisions apart the seats' views are recorded. In a large game they take most of the time."""
    scenarios: str = "stepped"
    """`stepped` records every decision of each, `told` only the narration and result of those that are not inherited,
    and `none` leaves them out."""
    entries: int = 0
    """How many choices are typed at `bones play`."""
    slow: bool = False

    @property
    def id(self):
        return f"{self.group}:{self.name}"

    def load(self):
        if self.text is not None:
            return load_text(self.text, name=self.rulebook)
        return _load(self.folder, self.rulebook, self.variants)


@lru_cache(maxsize=1)
def _load(folder, rulebook, variants):
    with chdir(folder):  # so that messages name the file alike wherever the tests are run from
        return load(rulebook, variants)


def starts_a_rulebook(path):
    return re.search(r'^(game|variant) "', path.read_text(encoding="utf-8"), re.MULTILINE)


def as_adventure(subject):
    """Too Many Bones is large, so it gets fewer and longer games. Seeds differ, or variants would share a game."""
    seed = crc32(subject.name.encode()) % 1000
    return replace(subject, games=1, first_seed=seed, views_every=10, decisions=100, scenarios="told", slow=True)


def at_the_prompt(subject):
    return replace(subject, name=f"{subject.name}+prompt", games=0, scenarios="none", entries=12, slow=True)


def bundled():
    library = Path(files("rulebones.rulebooks") / "__init__.py").parent
    for path in filter(starts_a_rulebook, sorted(library.rglob("*.rules"))):
        game = path.relative_to(library).parts[0]
        name = game if path.stem == game else f"{game}/{path.stem}"
        subject = Subject("bundled", name, name, games=6 if name == game else 2, decisions=150)
        if name == "too_many_bones":
            yield replace(subject, games=1, decisions=40, scenarios="none")
            yield replace(as_adventure(subject), name=f"{name}+whole", games=6, decisions=5000, entries=120)
        elif game == "too_many_bones":
            yield replace(as_adventure(subject), decisions=300)
        else:
            yield replace(subject, slow=game not in SMALL)
            if name == game:
                yield at_the_prompt(subject)
    stack = ("exact_fit", "extra_turn", "grave_robbers")
    yield Subject("bundled", "game_of_bones+stacked", "game_of_bones", variants=stack)


def among_the_tests():
    for path in sorted(TESTS.rglob("*.rules")):
        name = path.relative_to(TESTS).as_posix()
        if name.startswith("grammar/cases/"):  # these do not load, and what is recorded is why
            yield Subject("tests", name.removesuffix(".rules"), path.name, text=path.read_text(encoding="utf-8"))
            continue
        if name.startswith(NOT_RECORDED) or not starts_a_rulebook(path):
            continue
        subject = Subject("tests", name.removesuffix(".rules"), path.name, path.parent)
        if re.search(r'^variant .* of "(too_many_bones|new_gearloc)', path.read_text(encoding="utf-8"), re.MULTILINE):
            yield as_adventure(subject)
            continue
        yield replace(subject, games=1, slow=True) if name in LONG else subject
        if not name.startswith(("examples/", "compatibility/")):
            yield at_the_prompt(subject)


def language_cases():
    for case in ALL_CASES:
        name = f"{case.file.removesuffix('.rules')}/{re.sub(r'[^a-z0-9]+', '-', case.title.lower()).strip('-')}"
        # A case is padded with blank lines to its place in its file. Without them, editing one leaves the rest alone.
        text = re.sub(r"\n{3,}", "\n\n", case.text)
        yield Subject("cases", name, case.file, text=text, games=1, decisions=12, slow="never-ends" in name)


def generated():
    """A fixed sample of what tests/robustness/generator.py writes."""
    for number, text in enumerate((HERE / "generated.txt").read_text(encoding="utf-8").split("# ---\n")):
        yield Subject("generated", str(number), "generated.rules", text=text, decisions=25, slow=number >= 12)


SUBJECTS = [*bundled(), *among_the_tests(), *language_cases(), *generated()]
