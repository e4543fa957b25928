"""Describes how two positions or views differ."""

import json

_LONGEST_VALUE = 100


def difference(one: object, other: object, path: str = "") -> str:
    """Describes the first difference between two JSON values, or gives an empty text if they are equal."""
    if one == other:
        return ""
    if isinstance(one, dict) and isinstance(other, dict):
        key = next(key for key in [*one, *other] if key not in one or key not in other or one[key] != other[key])
        return difference(one.get(key, "missing"), other.get(key, "missing"), f"{path} > {key}" if path else key)
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        place = next(place for place, item in enumerate(one) if item != other[place])
        return difference(one[place], other[place], f"{path} > {place + 1}")
    was, now = (json.dumps(value, ensure_ascii=False)[:_LONGEST_VALUE] for value in (one, other))
    return f"{path} changes from {was} to {now}"
