"""Finds the base that a variant is set beside, and lists how the two differ."""

from attrs import evolve

from .....grammar.diagnostics import RulebookError
from ....game.errors import SetupError
from ....game.rules import Rules, from_bundle
from ....loading.diff import diff
from .reports import ChangeReport


def base_of(rules: Rules) -> Rules | None:
    """The rules without their settings and stacked variants, or `None` if they are a game as it was written.

    If no variant is stacked and the rules are a variant themselves, their base is the one that their header names.
    """
    bundle = rules.rulebook.bundle
    if bundle.variants:
        return from_bundle(evolve(bundle, variants=()))
    if bundle.root in bundle.bases:
        return from_bundle(evolve(bundle, root=bundle.bases[bundle.root]))
    return Rules(rules.engine, {}) if settings_of(rules) else None


def settings_of(rules: Rules) -> dict[str, object]:
    """What the caller set to another value than the rulebook's own."""
    plain = Rules(rules.engine, {})
    return {name: value for name, value in rules.given.items() if not _has_already(plain, name, value)}


def _has_already(plain: Rules, name: str, value: object) -> bool:
    try:
        return all(plain.setting(name, players) == value for players in (plain.players[0], plain.players[-1]))
    except (SetupError, RulebookError):  # its rows differ, or it is on no card that is set out
        return False


def changes(base: Rules, rules: Rules) -> list[ChangeReport]:
    """Leaves out what has no part in play."""
    found = diff(base.rulebook, rules.rulebook)
    return [
        {"change": each.change, "sort": each.sort, "name": each.name}
        for each in found
        if each.sort not in ("scenario", "invariant", "possible")
    ]
