"""Finds the parameters of strategies that name a card, so that a misspelt name is refused and not ignored.

`name of Card` says so outright. A plain text is taken to name a card if the code only ever compares it with the names
of things, or with texts that are written out, here or in the defines and the base strategy that it is passed to.
"""

from collections.abc import Iterator

from attrs import define, field

from .. import ir
from ..runtime.built_ins import BUILT_INS
from .context import Context


@define
class _Uses:
    kinds: list[ir.Kind] = field(factory=list)
    """The kinds whose names a text is compared with."""
    texts: list[str] = field(factory=list)
    is_free: bool = False
    """It is also compared with something else, so any text may mean something."""


def find_card_names(context: Context, base_files: frozenset[str]) -> None:
    """Fills in each strategy's `names`, and checks the arguments that the rulebook itself writes."""
    program = context.program
    for strategy in program.strategies.values():
        for parameter in strategy.parameters:
            if parameter.type is ir.TEXT and (names := _names_for(program, parameter)):
                strategy.names[parameter] = names
    for strategy, code in program.strategy_code.items():
        written = [(strategy, each, program.defaults.get(each)) for each in strategy.parameters]
        if base := strategy.base:
            written += [(base, *pair) for pair in zip(base.parameters, code.arguments, strict=True)]
        for owner, parameter, value in written:
            names = owner.names.get(parameter)
            if names and isinstance(value, ir.Literal) and value.value and value.value not in names.known:
                # A variant may remove a card without a thought for its game's strategies.
                report = context.warn if value.span.source.name in base_files else context.error
                hint = context.suggest(str(value.value), names.known)
                report(value, f"no {names.kind} is called '{value.value}'", hint)


def _names_for(program: ir.Program, parameter: ir.Parameter) -> ir.CardNames | None:
    uses = _Uses()
    _follow(program, parameter, uses, set())
    if parameter.name_of is not None:
        uses.kinds, uses.is_free = [parameter.name_of], False
    if uses.is_free or not uses.kinds:
        return None
    names = [name for kind in dict.fromkeys(uses.kinds) for name in _names_of(program, kind)]
    if None in names:
        return None
    return ir.CardNames(uses.kinds[0], tuple(dict.fromkeys(filter(None, [*names, *uses.texts]))))


def _names_of(program: ir.Program, kind: ir.Kind) -> Iterator[str | None]:
    """The names that things of a kind can have. `None` stands for one that is worked out in play."""
    if program.player.is_a(kind) and kind is not program.thing:
        yield None
    yield from (card.name for zone in program.zones for card in zone.cards if card.kind.is_a(kind))
    if any(each.created for each in kind.family()):
        played = [line for block in program.phase_code.values() for line in block]
        for node in ir.walk(*played, *program.action_code.values(), *program.rule_code.values()):
            if isinstance(node, ir.Create) and node.kind.is_a(kind):
                if node.name is None:
                    yield node.kind.name
                else:
                    yield str(node.name.value) if isinstance(node.name, ir.Literal) else None


def _follow(program: ir.Program, parameter: ir.Parameter, uses: _Uses, seen: set[ir.Parameter]) -> None:
    if parameter in seen:
        return
    seen.add(parameter)
    uses.kinds += filter(None, [parameter.name_of])
    owner = parameter.owner
    assert not isinstance(owner, ir.Ability)
    roots = (program.strategy_code[owner],) if isinstance(owner, ir.Strategy) else program.define_code[owner]

    def is_it(node: ir.Node) -> bool:
        return isinstance(node, ir.ReadLocal) and node.local is parameter

    for node in ir.walk(*roots):
        if not any(map(is_it, ir.children(node))):
            continue
        match node:
            case ir.Same() | ir.Contains():
                _compared(node.right if is_it(node.left) else node.left, uses)
            case ir.CallBuiltIn() if node.function in (BUILT_INS["named"], BUILT_INS["copies"]):
                _named(ir.item_of(node.arguments[0].type), uses)
            case ir.CallDefine() | ir.StrategyCode():
                for callee in _callees(node, owner):
                    for inner, argument in zip(callee.parameters, node.arguments, strict=True):
                        if is_it(argument):
                            _follow(program, inner, uses, seen)
            case _:
                uses.is_free = True


def _callees(node: ir.CallDefine | ir.StrategyCode, owner: ir.Define | ir.Strategy) -> list[ir.Define | ir.Strategy]:
    if isinstance(node, ir.CallDefine):
        return [node.define, *node.define.overridden]
    return [owner.base] if isinstance(owner, ir.Strategy) and owner.base else []


def _compared(other: ir.Expression, uses: _Uses) -> None:
    match other:
        case ir.ReadProperty(name="name"):
            _named(other.owner.type, uses)
        case ir.Literal():
            uses.texts += [other.value] if isinstance(other.value, str) else []
        case ir.Comprehension():
            _compared(other.item, uses)
        case ir.MakeList():
            for item in other.items:
                _compared(item, uses)
        case _:
            uses.is_free = True


def _named(kind: ir.Type | None, uses: _Uses) -> None:
    if isinstance(kind, ir.Kind):
        uses.kinds.append(kind.declared)
    else:
        uses.is_free = True
