"""Making objects, and reading and setting their fields and items."""

from collections.abc import Sequence
from functools import cache, partial
from types import FunctionType
from typing import NamedTuple, cast

import attrs

from .....grammar.source import Span
from ....runtime.model import State
from .. import shapes, words
from ..prelude import sequences, tables, texts
from ..prelude.declaring import REPLACEMENTS
from ..prelude.memory import END
from ..shapes import A_NUMBER, ANYTHING, LIST, NEVER, RANGE, TEXT, TUPLE, Shape, annotated, join, only
from ..words import FIELDS, HEADER, WORD, Place
from .arithmetic import as_number, fitted, literal, operation
from .branching import Case, by_class
from .comparisons import identical
from .operands import CONSTANT, Operand, constant
from .writer import Writer

_DICT, _STATE = only(dict), only(State)
_NOTHING = constant(None)


class _Member(NamedTuple):
    """What a name is in some classes: a field, a property or a value of the class itself."""

    classes: int
    found: object
    shape: Shape


@cache
def _members(classes: int, name: str) -> list[_Member]:
    groups: dict[object, _Member] = {}
    for cls in shapes.members(classes):
        place = FIELDS[cls].get(name)
        found = place or (getattr(cls, name, None) if cls.__module__ != "builtins" else None)
        if found is not None and not callable(found):
            key = (place.offset, place.is_split) if place else id(found)
            before = groups.get(key, _Member(0, found, NEVER))
            shape = join(before.shape, annotated(place.annotation)) if place else NEVER
            groups[key] = _Member(before.classes | only(cls), found, shape)
    return [*groups.values()]


def attribute(writer: Writer, owner: Operand, name: str) -> Operand:
    """A constant is one of the rules' own records, which never change."""
    if owner.shape.classes & ~shapes.NONE == _STATE and name in writer.symbols.fixed:
        writer.is_general &= name != "compiled"
        return constant(writer.symbols.fixed[name]).after(owner.effects)
    if owner.form is CONSTANT and name in FIELDS.get(type(owner.constant), ()):
        value = getattr(owner.constant, name)
        if type(value) is dict:  # only the annotation says what it holds
            shape = annotated(FIELDS[type(owner.constant)][name].annotation)
            return constant(value)._replace(shape=shape).after(owner.text)
        if type(value) is not int or abs(value) < words.LIMIT:
            return constant(value).after(owner.text)

    def read(member: _Member, owner: Operand) -> Operand:
        if isinstance(member.found, property):
            return writer.call(cast(FunctionType, member.found.fget), owner)
        if not isinstance(member.found, Place):
            return literal(writer, member.found).after(owner.effects)
        writer.reads[name] = writer.reads.get(name, 0) | owner.shape.classes
        offset = member.found.offset
        if not member.found.is_split:
            return Operand(f"{writer.address(owner)} i64.load offset={offset}", member.shape)
        low = f"{writer.word(owner)} local.tee $scratch i32.wrap_i64 i64.load offset={offset}"
        high = f"local.get $scratch i32.wrap_i64 i64.load offset={offset + WORD} i64.const 32 i64.shl"
        return Operand(f"{low} {high} i64.or", member.shape)

    return by_class(
        writer, [(each.classes, partial(read, each)) for each in _members(owner.shape.classes, name)], owner
    )


def set_attribute(writer: Writer, owner: Operand, name: str, value: Operand, span: Span) -> Operand:
    """Both operands are held."""

    def store(member: _Member, owner: Operand) -> Operand:
        place, checked = cast(Place, member.found), ""
        if owner.shape.classes == _STATE and name in writer.symbols.fixed:
            writer.is_general &= name != "compiled"
            is_same = identical(writer, value, constant(writer.symbols.fixed[name]))
            checked = "" if is_same.constant else f"{writer.address(is_same)} i32.eqz br_if $hand_over"
        stored = _stored(writer, writer.address(owner), place, fitted(writer, value, member.shape, span))
        return _NOTHING.after(f"{checked} {stored}")

    cases = [(each.classes, partial(store, each)) for each in _members(owner.shape.classes, name)]
    return by_class(writer, cases, owner)


def _stored(writer: Writer, address: str, place: Place, value: Operand) -> str:
    if not place.is_split:
        return f"{address} {writer.word(value)} i64.store offset={place.offset}"
    word = writer.word(value)
    low = f"{address} {word} i64.const {words.ADDRESS_MASK} i64.and i64.store offset={place.offset}"
    return f"{low} {address} {word} i64.const 32 i64.shr_u i64.store offset={place.offset + WORD}"


# Items


def length(writer: Writer, items: Operand) -> Operand:
    if items.form is CONSTANT and isinstance(items.constant, tuple | str):
        return constant(len(items.constant)).after(items.text)
    return Operand(f"{writer.address(items)} i64.load", A_NUMBER, is_small=not items.shape.classes & RANGE)


def block_of(writer: Writer, items: Operand) -> str:
    """The address of the block that holds the items."""
    address = writer.address(items)
    return address if items.shape.within(TUPLE | shapes.NONE) else f"{address} i32.load offset={WORD}"


def _item_place(writer: Writer, items: Operand, index: Operand) -> tuple[str, int]:
    """An address, and an offset from it."""
    block = block_of(writer, items)
    if index.form is CONSTANT and 0 <= cast(int, index.constant) < END // WORD:
        return f"{block} {index.text}", HEADER + WORD * cast(int, index.constant)
    return f"{block} {writer.address(index)} i32.const 3 i32.shl i32.add", HEADER


def nth(writer: Writer, items: Operand, index: Operand) -> Operand:
    """An item of a sequence, or a key of a dict."""
    if items.shape.classes & RANGE:
        return writer.call(sequences.nth, items, index)
    place, offset = _item_place(writer, items, index)
    return Operand(f"{place} i64.load offset={offset}", items.shape.item or ANYTHING)


def _from_the_start(writer: Writer, items: Operand, index: Operand, span: Span) -> Operand:
    index = as_number(writer, index)
    is_negative = index.form is CONSTANT and cast(int, index.constant) < 0
    return operation(writer, "+", length(writer, items), index, span) if is_negative else index


def item(writer: Writer, items: Operand, index: Operand, span: Span) -> Operand:
    known = items.constant
    if type(known) is tuple and type(index.constant) is int and -len(known) <= index.constant < len(known):
        return literal(writer, known[index.constant]).after(f"{items.text} {index.text}")

    def of_sequence(items: Operand, index: Operand) -> Operand:
        # Working out the index may give a list a new block, so the block is read afterwards.
        start, (items, index) = ("", (items, index)) if _is_plain(index) else writer.held(items, index)
        return nth(writer, items, _from_the_start(writer, items, index, span)).after(start)

    def of_text(text: Operand, index: Operand) -> Operand:
        return writer.call(texts.letter, text, index)

    cases: list[Case] = [(LIST | TUPLE | RANGE, of_sequence), (_DICT, partial(writer.call, tables.fetch))]
    return by_class(writer, [*cases, (TEXT, of_text)], items, index)


def _is_plain(index: Operand) -> bool:
    """Whether it can be worked out between finding a block and reading it, and needs no length."""
    if index.form is CONSTANT:
        return not index.text and cast(int, index.constant) >= 0
    return "call" not in index.text and "store" not in index.text


def set_item(writer: Writer, items: Operand, index: Operand, value: Operand, span: Span) -> Operand:
    """All three operands are held."""

    def in_list(items: Operand) -> Operand:
        place, offset = _item_place(writer, items, _from_the_start(writer, items, index, span))
        stored = fitted(writer, value, items.shape.item or ANYTHING, span)
        return _NOTHING.after(f"{place} {writer.word(stored)} i64.store offset={offset}")

    cases: list[Case] = [(LIST, in_list), (_DICT, lambda table: writer.call(tables.put, table, index, value))]
    return by_class(writer, cases, items)


# New objects


def _allocated(cls: type, size: int, stores: Sequence[str]) -> str:
    """The stores find the new object's word in `$scratch`."""
    taken = f"global.get $top local.tee $scratch i64.const {size} i64.add global.set $top"
    tagged = f"local.get $scratch i64.const {words.tagged(cls)} i64.or local.set $scratch"
    return f"{taken} {tagged} {' '.join(stores)} local.get $scratch"


_NEW = "local.get $scratch i32.wrap_i64"


def blank(cls: type) -> Operand:
    size = words.size_of(cls)
    return Operand(_allocated(cls, size, [_cleared(offset) for offset in range(0, size, WORD)]), Shape(only(cls)))


def _cleared(offset: int) -> str:
    return f"{_NEW} i64.const 0 i64.store offset={offset}"


def new_tuple(writer: Writer, items: Sequence[Operand], span: Span, cls: type = tuple) -> Operand:
    items = [fitted(writer, each, ANYTHING, span) for each in items]
    if cls is tuple and all(each.form is CONSTANT and not each.text for each in items):
        return constant(tuple([each.constant for each in items]))
    start, held = writer.held(*items)
    stores = [f"{_NEW} i64.const {len(held)} i64.store {_NEW} local.get $scratch i64.store offset={WORD}"]
    stores += [f"{_NEW} {writer.word(each)} i64.store offset={HEADER + WORD * n}" for n, each in enumerate(held)]
    shape = Shape(only(cls), shapes.joined([each.shape for each in held]))
    return Operand(f"{start} {_allocated(cls, HEADER + WORD * len(held), stores)}", shape)


def new_record(writer: Writer, cls: type, given: Sequence[Operand], span: Span) -> Operand:
    places = FIELDS[cls]
    if issubclass(cls, tuple):
        defaults = [constant(vars(cls)["_field_defaults"][name]) for name in [*places][len(given) :]]
        return new_tuple(writer, [*given, *defaults], span, cls)
    own = vars(cls).get("__init__") if not attrs.has(cls) else cls.__init__
    if not words.is_from_attrs(own):
        start, (made, *held) = writer.held(blank(cls), *given)
        return made.after(f"{start} {writer.call(own, made, *held).effects if own else ''}")
    fields = attrs.fields(cast(type[attrs.AttrsInstance], cls))
    values = dict(zip([each.name for each in fields if each.init], given, strict=False))
    for each in fields:
        if each.name not in values and each.default is not attrs.NOTHING:
            factory = getattr(each.default, "factory", None)
            values[each.name] = writer.call(REPLACEMENTS.get(factory, factory)) if factory else constant(each.default)
    start, held = writer.held(*(fitted(writer, v, annotated(places[n].annotation), span) for n, v in values.items()))
    stores = [_stored(writer, _NEW, places[name], value) for name, value in zip(values, held, strict=True)]
    unset = [place for name, place in places.items() if name not in values]
    stores += [_stored(writer, _NEW, place, constant(0)) for place in unset] if places else [_cleared(0)]
    made = Operand(f"{start} {_allocated(cls, words.size_of(cls), stores)}", Shape(only(cls)))
    if finish := getattr(cls, "__attrs_post_init__", None):
        start, (made,) = writer.held(made)
        return made.after(f"{start} {writer.call(finish, made).effects}")
    return made
