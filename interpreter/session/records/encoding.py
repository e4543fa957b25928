"""Records as JSON."""

import attrs

from ...game.records import Json


def as_data(record: object) -> Json:
    """Dictionaries and lists for `json.dumps`. Each record's class is under "type", to tell the members of a union."""
    if attrs.has(kind := type(record)):
        fields = {field.name: as_data(getattr(record, field.name)) for field in attrs.fields(kind)}
        return {"type": kind.__name__, **fields}
    return [as_data(item) for item in record] if isinstance(record, tuple) else record
