"""The functions for defines, `modify` rules and parameters' defaults."""

from ... import ir
from ...runtime import meter, model
from ...runtime.recursion import SHALLOW
from .. import low
from .building import At, native, temporary
from .context import Linkage
from .layout import HookKey
from .operators import is_a
from .statements import lower_block


def define_function(linkage: Linkage, define: ir.Define, mode: ir.Mode, modifiers: low.FunctionTable) -> low.Function:
    """It takes its thing if it belongs to a kind, and then its arguments."""
    at, root = At(define.node.span), define.root
    this = [low.Variable(linkage.program.thing, optional=False)] if define.kind else []
    given = tuple([low.Variable(each.type, symbol=each) for each in define.parameters])

    def write() -> low.Block:
        code = linkage.context(mode, define)
        code.variables.update(zip(define.parameters, given, strict=True))
        start = code.bind_this(at, define.kind, at.value(this[0])) if this else ()
        body = lower_block(code, linkage.program.define_code[define])
        if not (root.modifiers or define.recursive):
            return start + body
        result = temporary(root.type)
        body = (at.declare(result, low.Inline(at.span, body, root.type)),)
        if root.modifiers:
            live = native(model.LiveRule)
            number = at.attribute(at.attribute(live, "routine"), "number")
            modified = low.Dispatch(at.span, modifiers, number, at.values((live, result, *this, *given)))
            lives = at.item(at.state("rules"), linkage.layout.hooks[HookKey(root, "modify")])
            body += (low.ForEach(at.span, live, lives, (at.assign(result, modified),), free=True),)
        return (*start, *(_nested(at, define.name, body) if define.recursive else body), at.returns(result))

    return low.Function(at.span, (*this, *given), root.type, write, steps=define.steps)


def _nested(at: At, name: str, body: low.Block) -> low.Block:
    """Counts how deep recursive calls are."""
    depth = at.state("nesting")
    return (
        low.Store(at.span, depth, at.offset(depth, 1)),
        at.when(at.compare(depth, ">", SHALLOW), at.run(meter.go_deeper, name)),
        *body,
        low.Store(at.span, depth, at.offset(depth, -1)),
    )


def modifier_function(linkage: Linkage, rule: ir.Rule, define: ir.Define, mode: ir.Mode) -> low.Function:
    """It takes its `Live`, the result so far, and then what the define took."""
    modifier, at = linkage.program.modifier_code[rule], At(rule.node.span)
    live, result = native(model.LiveRule), low.Variable(define.type, symbol=modifier.result)
    this = [low.Variable(linkage.program.thing, optional=False)] if define.kind else []
    given = tuple([low.Variable(each.type, symbol=each) for each in modifier.parameters])

    def write() -> low.Block:
        code = linkage.context(mode, rule)
        code.variables.update({modifier.result: result, **dict(zip(modifier.parameters, given, strict=True))})
        body = [*code.bind_live(at, rule, live)]
        if modifier.it is not None:
            if isinstance(kind := modifier.it.type, ir.Kind) and kind is not define.kind:
                body.append(at.unless(is_a(code, at, at.value(this[0]), kind), at.returns(result)))
            body.append(at.declare(code.bind(modifier.it, optional=False), at.cast(this[0], kind, optional=False)))
        if modifier.condition is not None:
            body.append(at.unless(code.expression(code.prepared(modifier.condition)), at.returns(result)))
        new = temporary(define.type)
        told = at.notify("modified", at.attribute(live, "routine"), this[0] if this else None, result, new)
        return (*body, at.declare(new, code.expression(code.prepared(modifier.value))), told, at.returns(new))

    return low.Function(at.span, (live, result, *this, *given), define.type, write, steps=rule.steps)


def default_function(linkage: Linkage, parameter: ir.Parameter | ir.EventValue, mode: ir.Mode) -> low.Function:
    """A default may lead back to itself, so it counts as a recursive call."""
    value = linkage.program.defaults[parameter]
    at, result = At(value.span), temporary(parameter.type)

    def write() -> low.Block:
        code = linkage.context(mode)
        worked_out = at.declare(result, code.expression(code.prepared(value)))
        return (*_nested(at, parameter.owner.name, (worked_out,)), at.returns(result))

    return low.Function(at.span, (), parameter.type, write)
