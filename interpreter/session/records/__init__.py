"""All that a session gives its caller: frozen records of texts, numbers, flags and tuples, with no behaviour."""
