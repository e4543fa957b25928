"""Makes a copy of the rules that pauses at the top of each loop with chance in it.

The runs of chance between two decisions are gone through one by one, which never ends if they can go round a loop. A
pause is a question with one answer. It changes no value, but it is a position, so runs that meet there are merged.
"""

from attrs import evolve

from .....grammar import nodes
from .....grammar.diagnostics import RulebookError
from .....grammar.source import Span
from .... import ir
from ....game.rules import Rules, from_rulebook
from ....runtime.bulk.solving.stepping import PAUSE
from ...walks.makeup import play_code

_MAY_MEET_CHANCE = (ir.RollDice, ir.Pick, ir.Draw, ir.Deal, ir.Peek, ir.Shuffle, ir.Move, ir.Do, ir.Ask)


def loops_with_chance(program: ir.Program) -> set[Span]:
    """It errs toward including a loop, since a needless pause only costs time."""
    loops = (node for node in play_code(program) if isinstance(node, ir.While | ir.TakeTurns | ir.Repeat))
    return {loop.span for loop in loops if any(isinstance(part, _MAY_MEET_CHANCE) for part in ir.walk(loop))}


def with_pauses(rules: Rules, loops: set[Span]) -> Rules | None:
    """Gives `None` if the rules cannot pause there."""
    names: set[str] = set()

    def paused(node: nodes.Node) -> nodes.Node:
        node = nodes.rewrite(node, paused)
        if not isinstance(node, nodes.While | nodes.TakeTurns | nodes.Repeat) or node.span not in loops:
            return node
        span, name = node.span, f"pause {len(names)}"  # no rulebook can have a name with a space in it
        names.add(name)
        answers = nodes.ListOf((nodes.Text((PAUSE,), span=span),), span=span)
        # Asking anyone else would change who the `chooser` is.
        ask = nodes.Ask(nodes.Name("chooser", span=span), nodes.Name(name, span=span), answers, span=span)
        return nodes.with_fields(node, body=(ask, *node.body))

    declarations = nodes.rewrite(nodes.File(None, rules.rulebook.declarations), paused).declarations
    try:
        copy = from_rulebook(evolve(rules.rulebook, declarations=declarations), rules.given)
    except RulebookError:
        return None
    asks = (node for node in play_code(copy.engine.program) if isinstance(node, ir.Ask))
    asked = (ask.player for ask in asks if ask.wanted and ask.wanted.local.name in names)
    return copy if all(isinstance(player, ir.ReadGame) for player in asked) else None
