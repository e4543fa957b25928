"""What the other players can tell from the label of a choice, since that is all that they are shown of it."""

from ... import ir


def what_label_tells(program: ir.Program, action: ir.Action) -> tuple[bool, bool]:
    """Whether the label surely tells which action was chosen, and whether it also tells with what."""
    opening, label = _opening(program, action), program.action_code[action].label
    rivals = (other for phase in action.phases for other in phase.actions if other is not action)
    if any(_may_be_alike(opening, _opening(program, other)) for other in rivals):
        return False, False
    parts = [_named(part) for part in label.parts if not isinstance(part, str)] if isinstance(label, ir.Text) else []
    values = {part.value for part in parts if isinstance(part, ir.ReadEventValue)}
    names_owner = action.kind in (None, program.player) or any(isinstance(part, ir.This) for part in parts)
    return True, names_owner and action.ability is None and (label is None or values >= set(action.parameters))


def _named(part: ir.Expression) -> ir.Expression:
    is_name = isinstance(part, ir.ReadProperty) and part.name == "name"
    return ir.unnarrowed(part.owner if isinstance(part, ir.ReadProperty) and is_name else part)


def _opening(program: ir.Program, action: ir.Action) -> str:
    """The words that every label of the action starts with. A line break marks the end of one that has no more."""
    label = program.action_code[action].label
    if label is None:
        return default_label(action) + (" " if action.parameters else "\n")
    if isinstance(label, ir.Literal):
        return f"{label.value}\n"
    return label.parts[0] if isinstance(label, ir.Text) and isinstance(label.parts[0], str) else ""


def default_label(action: ir.Action) -> str:
    """The start of the label of an action that has none written. Its chosen values follow."""
    return (action.node.name.text if action.node.name else action.name).replace("_", " ")


def _may_be_alike(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)
