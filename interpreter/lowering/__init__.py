"""Checked tree to resumable Python. `flow` explains how play is cut at its pauses."""

from functools import partial

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.demands import Need
from ..checker.shuffles import trace_block
from ..runtime.routines import Code
from . import expressions
from .calls import build_modifier, link_methods
from .checks import link_checks
from .events import link_event, link_rule
from .fields import link_components
from .flow import block
from .layout import Layout
from .linker import Linker
from .offers import build_pairs, link_action, offers_pairs
from .writer import SELF, THEN, Lines, Writer


class Lowered:
    """A program's `compiled`, and the means to lower what is typed during a game against it."""

    def __init__(self, program: checked.Program) -> None:
        self.layout = layout = Layout(program)
        self.compiled = layout.compiled
        self._guarded = guarded = Linker(layout)
        self.all_seeing = linker = Linker(layout, guarded)
        link_components(linker)
        for member in layout.members:
            if isinstance(member, checked.Define) and member.overrides is None:
                link_methods(linker, member)
                link_methods(guarded, member)
        for event in program.events.values():
            link_event(linker, event)
            if isinstance(event, checked.Action):
                link_action(linker, event)
        for phase in program.events.values():
            if offers_pairs(linker, phase):
                linker.attach(layout[phase], "pairs", partial(build_pairs, linker, phase.actions[0]))
        for rule in program.rules.values():
            if rule.timing == "modify":
                linker.attach(layout[rule], "run", partial(build_modifier, linker, rule, None))
            else:
                link_rule(linker, rule)
        link_checks(linker, guarded)
        if score := program.player.members.get("score"):
            linker.attach(self.compiled, "score", partial(_build_score, linker, score))

    def finish(self, *, for_bots: bool = False) -> None:
        """Lowers now what would be lowered on first use: all of it, or what games between bots may run."""
        self.all_seeing.finish(for_bots)
        self._guarded.finish(for_bots)

    def expression(self, node: nodes.Expression, guarded: bool) -> Code:
        """A function of the state."""

        def build(name: str) -> Lines:
            writer = Writer(linker, node)
            return writer.finish(name, ["state"], writer.lines("return _0", expressions.lower(writer, node)))

        linker = self._guarded if guarded else self.all_seeing
        return linker.compile(build)

    def statements(self, body: nodes.Block, guarded: bool) -> Code:
        """A function of the state and the frame to go on with."""

        def build(name: str) -> Lines:
            writer = Writer(linker, body[0] if body else nodes.Node(), segmented=True, decides=Need.ALWAYS)
            return writer.finish(name, ["state", THEN], block(writer, body, writer.bind(THEN)))

        linker = self._guarded if guarded else self.all_seeing
        trace_block(linker.program, body)
        return linker.compile(build)


def _build_score(linker: Linker, score: checked.Member, name: str) -> Lines:
    writer = Writer(linker, score.node)
    writer.bind(SELF)
    value = expressions.probed(writer, score.node, lambda inner: expressions.read(inner, score, inner.local(SELF)))
    return writer.finish(name, ["state", SELF], writer.lines("return _0 + 0", value))
