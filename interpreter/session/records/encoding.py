"""Records as JSON."""

from typing import Any

import attrs


def as_data(record: object) -> Any:
    """Dictionaries and lists for `json.dumps`. Each record's class is under "type", to tell the members of a union."""
    if attrs.has(kind := type(record)):
        fields = {field.name: as_data(getattr(record, field.name)) for field in attrs.fields(kind)}
        return {"type": kind.__name__, **fields}
    return [as_data(item) for item in record] if isinstance(record, tuple) else record
