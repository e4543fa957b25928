"""Collects a rulebook's checks as pytest tests.

Each scenario, invariant and `possible` line is one test, and the free checks together are another.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import pytest
from attrs import field, frozen

from ...grammar.diagnostics import RulebookError, harmless
from ...grammar.parser import decode, parse_tolerantly
from ..game.errors import SetupError
from ..game.rules import load
from ..game.scenarios import run_scenario
from ..playtest.engines import EngineName
from ..playtest.plurals import counted
from ..playtest.testing.failures import Finding
from ..playtest.testing.messages import finding_text, opening_lines, options_text
from ..playtest.testing.suite import Report, Settings, run_checks
from ..runtime.model import Routine

FREE = "free_checks"


@frozen
class ChecksOf:
    """Write `test_rules = ChecksOf("game.rules")` in a test module to collect that rulebook. A list works too."""

    rules: str | PathLike[str]
    variants: Sequence[str | PathLike[str]] = ()
    options: Mapping[str, object] = field(factory=dict)
    players: int | None = None
    games: int | None = None
    inherited: bool = True
    """Whether a variant also runs the scenarios of its base."""
    possibles: bool = True
    """Whether each `possible` line is a test. Turn this off for a search that is too short to reach them."""

    def rulebook_collector(self, parent: pytest.Collector, name: str, is_one_of_several: bool) -> pytest.Collector:
        stack = "+".join(Path(part).stem for part in (self.rules, *self.variants))
        return RulesChecks.from_parent(parent, name=f"{name}[{stack}]" if is_one_of_several else name, wanted=self)


def starts_a_rulebook(path: Path) -> bool:
    """Whether a file has a `game` or `variant` header. An unreadable file counts, so that its error is shown."""
    try:
        tree, *_ = parse_tolerantly(decode(path.name, path.read_bytes()))
    except (OSError, RulebookError):
        return True
    first_words = (line.split()[:1] for line in path.read_text("utf-8-sig", "replace").splitlines())
    return tree.header is not None or any(words in (["game"], ["variant"]) for words in first_words)


class RulesChecks(pytest.Collector):
    def __init__(self, *, wanted: ChecksOf | None = None, **node: Any) -> None:
        super().__init__(**node)
        self.wanted = wanted or ChecksOf(self.path)

    def collect(self) -> Iterator[pytest.Item]:
        wanted = self.wanted
        try:
            self.rules = load(wanted.rules, wanted.variants, wanted.options)
            self.rules.check_players(self.rules.players[0] if wanted.players is None else wanted.players)
            self.settings = self._settings()
        except (RulebookError, SetupError) as error:
            raise self.CollectError(harmless(str(error))) from None
        compiled, left_out = self.rules.compiled, () if wanted.inherited else self.rules.rulebook.inherited_scenarios
        checks: list[Routine] = [each for name, each in compiled.scenarios.items() if name not in left_out]
        checks += [*compiled.invariants.values(), *(compiled.possibles.values() if wanted.possibles else ())]
        taken = {FREE}
        for check in checks:  # a scenario and an invariant may have the same name
            name = f"{check.name}[{check.sort}]" if check.name in taken else check.name
            taken.add(name)
            yield CheckItem.from_parent(self, name=name, check=check)
        yield CheckItem.from_parent(self, name=FREE, check=Routine(FREE, "free", compiled.main.span))

    def _settings(self) -> Settings:
        config = self.config

        def setting(name: str, own: int | None = None) -> int:
            given = config.getoption(f"rules_{name}") or (config.getini(f"rules_{name}") if own is None else own)
            if not str(given).isdecimal():
                raise SetupError(f"rules_{name} needs a whole number, not {given!r}")
            return int(given)

        engine = config.getoption("rules_engine") or config.getini("rules_engine")
        if engine not in get_args(EngineName):
            raise SetupError(f"rules_engine is auto, python or native, so it cannot be {engine!r}")
        given = config.getoption("rules_failures")
        return Settings(
            games=setting("games", self.wanted.games),
            games_for_possibles=Settings().games_for_possibles if self.wanted.possibles else 0,
            seed=setting("seed"),
            players=self.wanted.players,
            scenarios=False,
            engine=engine,
            strict=config.getoption("rules_strict"),
            failures=config.invocation_params.dir / given
            if given
            else config.rootpath / config.getini("rules_failures"),
        )

    @cached_property
    def report(self) -> Report:
        """The results of one search, which all the rulebook's tests share."""
        try:
            report = run_checks(self.rules, self.settings)
        except SetupError as error:
            raise pytest.fail.Exception(harmless(str(error)), pytrace=False) from None
        if report.interrupted:
            raise KeyboardInterrupt
        return report


class RulesFile(RulesChecks, pytest.File):
    pass


class CheckItem(pytest.Item):
    def __init__(self, *, check: Routine, **node: Any) -> None:
        super().__init__(**node)
        self.check = check

    def runtest(self) -> None:
        checks, name, sort = self.parent, self.check.name, self.check.sort
        assert isinstance(checks, RulesChecks)
        if sort == "scenario":
            result = run_scenario(checks.rules, name)
            if result.status == "changed" and not checks.settings.strict:
                pytest.xfail(harmless(f"changed by a variant: {result.problem and result.problem.message}"))
            if result.problem:
                pytest.fail(str(result.problem), pytrace=False)
            return
        report = checks.report
        if found := [each for each in report.failures if each.fault.sort == sort and name in (FREE, each.fault.name)]:
            pytest.fail(harmless("\n\n".join(map(_text, found))), pytrace=False)
        for finding in report.with_other_options if sort == "possible" else ():
            if finding.fault.name == name:
                pytest.xfail(harmless(f"seen only with other options: {options_text(finding)}"))
        if sort == "possible" and name in report.not_seen:
            pytest.skip(f"rare, and not seen in {counted(report.games, 'game')}")
        if not report.games or any((part.sort, part.name) == (sort, name) for part in report.unreached):
            pytest.skip(f"never evaluated in {counted(report.games, 'game')}")

    def reportinfo(self) -> tuple[Path, int, str]:
        checks, span = self.parent, self.check.span
        assert isinstance(checks, RulesChecks)
        path = checks.rules.rulebook.paths.get(span.source.name, self.path)
        return path, span.line - 1, self.name if self.check.sort == "free" else f"{self.check.sort} {self.check.name}"


def _text(finding: Finding) -> str:
    return "\n".join([finding_text(finding), *opening_lines(finding)])
