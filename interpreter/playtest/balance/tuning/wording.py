"""Words for settings, targets and figures, which the printed report and the variant's comment share."""

from collections.abc import Mapping
from math import ceil, floor

from .....grammar.printer import print_expression
from ....game.variant_lines import option_literal
from ....runtime.model import Setting
from ...plurals import counted
from .reports import FigureReport, TargetReport, TuningReport


def settings_text(settings: Mapping[str, Setting]) -> str:
    return ", ".join(f"{name}={print_expression(option_literal(value, 'enum'))}" for name, value in settings.items())


def bots_text(report: TuningReport) -> str:
    bots = report["bots"]
    if len(set(bots)) == 1:
        return f"with {counted(len(bots), 'player')} and the bot {bots[0]}"
    return f"with the bots {', '.join(bots)} in the order of their seats"


def target_text(target: TargetReport) -> str:
    low, high = (
        None if end is None else f"{100 * end:.10g}%" if target["rate"] else f"{end:,.15g}"
        for end in (target["low"], target["high"])
    )
    if low and high:
        return f"of {low}" if low == high else f"from {low} to {high}"
    return f"of at least {low}" if low else f"of at most {high}"


def figure_text(figure: FigureReport, target: TargetReport) -> str:
    """A value and its interval, whose ends are rounded away from each other."""
    value, interval = figure["value"], figure["interval"]
    if value is None or interval is None:
        return "never a number"
    scale, form = (1000, ".1%") if target["rate"] else (100, ",.2f")
    return f"{value:{form}} ({floor(interval[0] * scale) / scale:{form}} to {ceil(interval[1] * scale) / scale:{form}})"
