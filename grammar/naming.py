"""Names for the rules and actions that their authors left unnamed."""

import re
import unicodedata
from collections.abc import Sequence

from . import nodes
from .syntax import syntax


def member_names(owner: str, members: Sequence[nodes.Node]) -> list[str]:
    """For each member, its written name, or else a generated one for a rule or an action. Other members get "".

    A generated name is like `before_damage`, `modify_speed` or a label's first word. If a written name or an earlier
    generated one has taken it, it gets the suffix `_2`, `_3` and so on. `owner` does not affect the names.
    """
    named = [member for member in members if isinstance(member, nodes.Rule | nodes.Modify | nodes.Action)]
    taken = {member.name.text for member in named if member.name}
    counts: dict[str, int] = {}

    def name_of(member: nodes.Node) -> str:
        if isinstance(member, nodes.Former) and member.sort == "rule":
            name = stem = member.member.text
        elif not isinstance(member, nodes.Rule | nodes.Modify | nodes.Action):
            return ""
        elif member.name:
            return member.name.text
        else:
            name = stem = _stem(member)
        while name in taken:
            counts[stem] = counts.get(stem, 1) + 1
            name = f"{stem}_{counts[stem]}"
        taken.add(name)
        return name

    return [name_of(member) for member in members]


def _stem(member: nodes.Rule | nodes.Modify | nodes.Action) -> str:
    if isinstance(member, nodes.Rule):
        return f"{member.timing.replace(' ', '_')}_{member.event.text}"
    if isinstance(member, nodes.Modify):
        return f"modify_{member.define.text}"
    parts = member.label.parts if member.label else ()
    label = unicodedata.normalize("NFC", " ".join(part for part in parts if isinstance(part, str)))
    # Combining marks are kept, since many writing systems cannot spell a word without them.
    letters = "".join(c if f"_{c}".isidentifier() else " " for c in re.sub("['\u2019]", "", label.lower()))
    usable = (word for word in letters.split() if word.isidentifier() and word not in syntax().reserved)
    return next(usable, "action")
