"""A language server. Only `server` speaks the protocol; the rest counts lines and characters from 1, as spans do."""
