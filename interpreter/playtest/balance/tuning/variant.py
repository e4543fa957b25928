"""Writes an answer as a variant, which needs no flag to play as it was measured.

A variant has one base. Any other variant that was stacked on the rules is copied into the file.
"""

import os
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from .....grammar import nodes
from .....grammar.diagnostics import RulebookError
from .....grammar.parser import decode, parse_tolerantly
from .....grammar.printer import print_file
from ....game.errors import SetupError
from ....game.rules import Rules, from_rulebook
from ....game.variant_lines import variant_lines
from ....loading import Rulebook, load_rulebook
from ....loading.library import bundled_files
from ....loading.reader import MEGABYTE
from ...parallel import ctrl_c_deferred
from ...plurals import counted
from .reports import TuningReport
from .wording import bots_text, figure_text, settings_text, target_text

MARK = "# Written by `bones tune`."
"""A rulebook is replaced only if it has this."""
WIDTH = 118


class VariantFile:
    """Raises `SetupError` at once if the file could not be written, so that no search is wasted."""

    def __init__(self, rules: Rules, path: str | os.PathLike[str]) -> None:
        self.rules, self.path = rules, Path(path)
        try:
            self._real = Path(os.path.realpath(path))
            self._check_place()
        except (OSError, ValueError) as error:
            raise SetupError(f"{path}: cannot write here: {getattr(error, 'strerror', None) or error}") from None
        self._base, self._copied = _base_and_others(rules.rulebook)
        self._check_base()

    def check(self, settings: Mapping[str, object]) -> None:
        """Raises `RulebookError` if the variant for these settings would not load."""
        from_rulebook(self._loaded(self._text(settings)))

    def write(self, report: TuningReport) -> None:
        targets = " and ".join(f"{name} {target_text(each)}" for name, each in report["targets"].items())
        text = self._text(report["settings"], f"Tuned for {targets}, {bots_text(report)}.", _comment(report))
        try:
            with ctrl_c_deferred():
                self._real.write_text(text, encoding="utf-8", errors="replace")
        except OSError as error:
            raise SetupError(f"{self.path}: cannot write here: {error.strerror}") from None

    def _check_place(self) -> None:
        path, real = self.path, self._real
        if not real.parent.is_dir():
            raise SetupError(f"{path}: cannot write here: there is no such folder")
        if not os.access(real.parent, os.W_OK):
            raise SetupError(f"{path}: cannot write here: the folder is read-only")
        if not real.exists():
            return
        if not real.is_file():
            raise SetupError(f"{path}: cannot write here: it is not a file")
        if any(real.samefile(each) for each in self.rules.files if os.path.exists(each)):
            raise SetupError(f"{path}: the rules are read from this file, so the variant cannot go in it")
        with suppress(RulebookError), real.open("rb") as file:
            source = decode(real.name, file.read(MEGABYTE))
            tree, _, _ = parse_tolerantly(source)
            if (tree.header or tree.declarations) and MARK not in source.text:
                raise SetupError(
                    f"{path}: this is a rulebook that tuning did not write. Choose another name, or remove it."
                )

    def _check_base(self) -> None:
        def playing(rulebook: Rulebook) -> list[object]:
            kept = [each for each in rulebook.declarations if not isinstance(each, nodes.Scenario)]
            return [rulebook.header.players, kept]

        written = self._written_base()
        with suppress(RulebookError):
            loaded = self._loaded(self._text({}, with_settings=False))
            if playing(loaded) == playing(self.rules.rulebook):
                return
        if self._copied:
            raise SetupError("these stacked variants cannot be written as one file. Make each the base of the next.")
        raise SetupError(f"'{written}' cannot be the base of a variant, whose name must end in .rules and have no '\\'")

    def _loaded(self, text: str) -> Rulebook:
        return load_rulebook(self._real, overlay={self._real: text})

    def _written_base(self) -> str:
        """The base's bundled name, or else its path from the variant's folder."""
        path = self.rules.rulebook.paths.get(self._base.span.source.name)
        if path is None:
            raise SetupError("a variant can be written only for rules that were loaded from a file")
        names = {file: name for name, file in bundled_files().items()}
        try:
            return names.get(path) or Path(os.path.relpath(path, self._real.parent)).as_posix()
        except ValueError:  # it is on another drive
            return path.as_posix()

    def _text(
        self, settings: Mapping[str, object], description: str = "", comment: str = "", with_settings: bool = True
    ) -> str:
        rulebook, tuned = self.rules.rulebook, self.rules.with_options(settings)
        names = _changed(tuned) if with_settings else []
        title = self._real.stem.replace("_", " ").title()
        players = rulebook.header.players if self._copied else None
        header = nodes.Header(title, nodes.Text((self._written_base(),)), players, description=description)
        parts = [
            print_file(nodes.File(header, ())),
            comment,
            "".join(f"{line}\n" for line in variant_lines(tuned, names)),
        ]
        parts[2:2] = self._copies(names)
        return "\n".join(filter(None, parts))

    def _copies(self, names: list[str]) -> Iterator[str]:
        for header in self._copied:
            tree, _, _ = parse_tolerantly(header.span.source)
            kept = tuple(
                each
                for each in tree.declarations
                if not isinstance(each, nodes.Scenario)
                and not (isinstance(each, nodes.SetOption) and each.name.text in names)
            )
            yield _commented(f"From the variant {header.title}.") + print_file(nodes.File(None, kept))
        if self._copied and names:
            yield _commented("The tuned settings.")


def _base_and_others(rulebook: Rulebook) -> tuple[nodes.Header, list[nodes.Header]]:
    """The headers of the file to build on and of the other variants, in the order that they apply."""
    bundle, headers = rulebook.bundle, [rulebook.header, *rulebook.variants]

    def chain(key: str) -> list[str]:
        return [*chain(bundle.bases[key]), key] if key in bundle.bases else [key]

    layers = chain(bundle.root)
    for top in map(chain, bundle.variants):
        if top[: len(layers)] == layers:
            layers = top
        elif top[-1] not in layers:
            break
    return headers[len(layers) - 1], headers[len(layers) :]


def _changed(tuned: Rules) -> list[str]:
    """The names of the settings without which the rules would play differently."""
    kept = tuned.given
    for name in list(kept):
        with suppress(RulebookError, SetupError):
            without = Rules(tuned.engine, {other: value for other, value in kept.items() if other != name})
            if all(without.setting(name, players) == kept[name] for players in tuned.players):
                del kept[name]
    return list(kept)


def _comment(report: TuningReport) -> str:
    answer, before, checks = report["answer"], report["before"], report["checks"]
    assert answer and checks
    size = "the smallest change" if report["complete"] else "the smallest change that was found"
    verdict = f"This is {size} to meet the targets" if answer["steps"] else "The targets were already met"
    lines = [f"{MARK[2:]} {verdict}: {settings_text(answer['settings'])}."]
    lines += [f"Measured in {counted(answer['games'], 'game')} that the search did not use (seed {report['seed']}):"]
    for name, target in report["targets"].items():
        earlier = f" Before, it was {figure_text(before['figures'][name], target)}." if before else ""
        edge = " That is on the edge of its target." * answer["figures"][name]["edge"]
        lines.append(f"  {name} is {figure_text(answer['figures'][name], target)}.{edge}{earlier}")
    lines.append(f"The ranges are {1 - report['level']:.1%} intervals. Other bots may give other figures.")
    lines.append(f"No invariant broke in {counted(checks['games'], 'test game')}.")
    return "".join(map(_commented, lines))


def _commented(text: str) -> str:
    printable = "".join(each if each.isprintable() else " " for each in text)
    return "".join(f"# {line}\n" for line in textwrap.wrap(printable, WIDTH))
