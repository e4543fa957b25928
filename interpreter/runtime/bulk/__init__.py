"""The inner loops of bulk play. They run on both back ends, so they keep to the subset in `docs/native.md`."""
