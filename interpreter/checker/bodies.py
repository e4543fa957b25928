"""The code of fields, parameters, defines, kinds, zones, phases and rules."""

from ...grammar import nodes
from .. import ir
from .context import AnyParameter, Context, a
from .expressions import check, check_as, check_guard
from .fitting import conform, own_type, store, unify
from .resolving import resolve_kind, resolve_type
from .roles import role_of
from .scope import Scope
from .statements import check_block
from .syntax import always_leaves


def _first_value(
    scope: Scope, value: ir.Value, written: nodes.TypeName | None, node: nodes.Expression | None
) -> tuple[ir.Type, ir.Expression | None]:
    """The type of a field or a parameter, and the code of its first value or its default."""
    context = scope.context
    if written is not None:
        context.set_type(value, resolve_type(context, written))
        first = store(scope, check(scope, node), value) if node else None
        return value.type, first
    if node is None:
        hint = f"Write '{value.name}: number' or the like."
        return context.error(value.span, f"'{value.name}' needs a type", hint), None
    first = check(scope, node)
    if (guess := context.guess(value)) and isinstance(first.type, ir.ZoneOf):
        first = conform(scope, first, guess, f"'{value.name}'")
    return own_type(first), first


def field_type(context: Context, field: ir.Field) -> ir.Type:
    node, root = field.node, field.root
    scope = Scope.of(context, root, "define").own(field.kind)
    if field is root:
        found, first = _first_value(scope, field, node.type, node.first)
    else:
        first = store(scope, check(scope, node.first), root) if node.first else None
        found = context.type_of(root)
        if node.type is not None and resolve_type(context, node.type) != found:
            context.error(node.type, f"'{field.name}' is {a(found)} in '{root.kind}', and must stay one")
    if first is not None:
        context.program.first_values[field] = first
    return found


def parameter_type(context: Context, parameter: AnyParameter, node: nodes.Parameter | nodes.Value) -> ir.Type:
    """Also for a phase's track, whose first value sees the phase's earlier values."""
    owner = parameter.owner
    scope = Scope.of(context, owner if isinstance(owner, ir.Unit) else ir.Unit(owner.name), "define")
    if isinstance(owner, ir.Event) and isinstance(node, nodes.Value):
        scope.event = owner
        scope.names.update({value.name: value for value in owner.values[: parameter.place]})
    written = node.first if isinstance(node, nodes.Value) else node.default
    declared = node.type
    if isinstance(parameter, ir.Parameter) and isinstance(owner, ir.Strategy):
        declared = _with_name_as_text(context, parameter, declared)
    found, default = _first_value(scope, parameter, declared, written)
    if default is not None:
        context.program.defaults[parameter] = default
    return found


def _with_name_as_text(
    context: Context, parameter: ir.Parameter, written: nodes.TypeName | None
) -> nodes.TypeName | None:
    """A strategy's `name of Kind` is a text. The parameter keeps the kind, so that its arguments can be checked."""
    if written is None or written.name.text != "name" or written.of is None or written.of.of is not None:
        return written
    parameter.name_of = resolve_kind(context, written.of.name)
    return nodes.TypeName(nodes.Name("text", span=written.name.span), span=written.span)


def define_type(context: Context, define: ir.Define) -> ir.Type:
    takes = [context.type_of(parameter) for parameter in define.parameters]
    size, calls, mistakes = define.size, dict(define.calls), len(context.diagnostics)
    found = _check_define(context, define, takes)
    if mistakes == len(context.diagnostics) and context.guess_for_retry(define, found):
        # It calls itself, and those calls had no type the first time.
        define.size, define.calls = size, calls
        found = _check_define(context, define, takes)
    return found


def _check_define(context: Context, define: ir.Define, takes: list[ir.Type]) -> ir.Type:
    scope, root = Scope.of(context, define, "define").own(define.kind), define.root
    scope.names.update({parameter.name: parameter for parameter in define.parameters})
    mistakes = len(context.diagnostics)
    context.program.define_code[define] = check_block(scope, define.node.body)
    if not always_leaves(define.node.body) and mistakes == len(context.diagnostics) and not context.doubtful:
        context.error(define.span, f"'{define.name}' does not always give a value", "End it with a 'give'.")
    gives = scope.body.gives
    found, values = unify(scope, [give.value for give in gives], "every 'give' must give the same type")
    if root is not define:
        if takes != [context.type_of(parameter) for parameter in root.parameters]:
            message = f"'{define.name}' must take the same parameters as in '{root.kind}'"
            context.error(define.span, message, "", (root.span, "first declared"))
        context.widenable.add(root)
    guess = context.guess(define)
    for give, value in zip(gives, values, strict=True):
        if root is not define:
            value = store(scope, value, root)
        elif guess and isinstance(own_type(value), ir.ZoneOf):
            value = conform(scope, value, guess, f"'{define.name}'")
        give.value = value
    return found if gives else ir.UNKNOWN


def check_kind(context: Context, kind: ir.Kind, show: nodes.Show | None) -> None:
    for member in [*kind.members.values(), *kind.functions.values()]:
        context.type_of(member)
    if show is not None:
        scope = Scope.of(context, ir.Unit(f"{kind.name}.show"), "define").own(kind)
        context.program.shows[kind] = check_as(scope, show.text, ir.TEXT, "'show'")
    score = kind.members.get("score")
    if kind is context.program.player and score is not None:
        context.used.add(score)
        if not ir.fits(found := context.type_of(score), ir.NUMBER):
            context.error(score.span, f"a player's 'score' must be a number, but this is {a(found)}")


def check_zone(context: Context, zone: ir.Zone) -> None:
    node = zone.node
    if node.holds is not None:
        scope = Scope.of(context, ir.Unit(zone.name), "define").own(zone.kind)
        context.program.capacities[zone] = check_as(scope, node.holds, ir.NUMBER, "'holds'")
    if node.rows is None:
        if node.sort == "grid":
            context.error(node.name, f"the grid '{zone.name}' needs a size", "Add ', 4 by 4' or the like.")
        return
    sides = check_before_play(context, zone.name, [*filter(None, (node.rows, node.columns))], "a grid's size")
    rows, columns = sides[0], sides[1] if node.columns else None
    if node.sort == "grid":
        context.program.grid_sizes[zone] = ir.GridSize(node.span, rows, columns)


def check_before_play(context: Context, name: str, written: list[nodes.Expression], who: str) -> list[ir.Expression]:
    """Numbers that are needed to set the components out, before any field has its first value."""
    scope = Scope.of(context, ir.Unit(name), "define")
    numbers = [check_as(scope, each, ir.NUMBER, who) for each in written]
    reads = list(scope.unit.calls)
    for read in reads:
        reads += [callee for callee in read.calls if callee not in reads]
    if any(isinstance(read, ir.Field) for read in reads):
        context.error(numbers[0], f"{who} is fixed before play", "Use numbers, options and 'count(players)'.")
    return numbers


def check_phase(context: Context, phase: ir.Phase) -> None:
    for value in phase.values:
        context.type_of(value)
    context.program.phase_code[phase] = check_block(Scope.of(context, phase, "play").see(phase), phase.node.body)


def check_rule(context: Context, rule: ir.Rule) -> None:
    node, subject, scope = rule.node, rule.subject, Scope.of(context, rule, "play")
    if isinstance(node, nodes.Modify) and isinstance(subject, ir.Define):
        context.program.modifier_code[rule] = _modifier(scope, rule, node, subject)
    elif isinstance(node, nodes.Rule) and isinstance(subject, ir.Event):
        if node.with_self:
            rule.role = role_of(context, rule, node, subject)
        condition = check_guard(scope.see(subject).own(rule.kind, rule.ability), node.condition)
        if rule.hook == "forbid" and node.body:
            hint = "Its block may hold only its reason."
            context.error(node.body[0], "a 'forbid' rule does nothing but forbid", hint)
        else:
            context.program.rule_code[rule] = ir.RuleCode(node.span, condition, check_block(scope, node.body))


def _modifier(scope: Scope, rule: ir.Rule, node: nodes.Modify, define: ir.Define) -> ir.ModifierCode:
    context = scope.context
    result, it = ir.Local("result", span=node.define.span, type=context.type_of(define)), None
    if define.kind is not None:
        it = ir.Local(
            "it", span=node.define.span, type=scope.program.types[node.kind.text] if node.kind else define.kind
        )
    parameters = tuple(ir.Local(each.name, span=each.span, type=context.type_of(each)) for each in define.parameters)
    scope.names.update({local.name: local for local in (result, it, *parameters) if local})
    condition = check_guard(scope.own(rule.kind, rule.ability), node.condition)
    value = check(scope, node.value)
    if not isinstance(result.type, ir.Kind):
        context.widenable.add(define)
    return ir.ModifierCode(node.span, result, it, parameters, condition, store(scope, value, define))
