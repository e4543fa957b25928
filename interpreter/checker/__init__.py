"""Resolves names and checks types. It finds every mistake that it can in a syntax tree, and returns the typed IR."""

from .references import BuiltInValue, Referent, UnknownName
from .rulebooks import Checked, check
from .typed_code import check_expression, check_statements

__all__ = [
    "BuiltInValue",
    "Checked",
    "Referent",
    "UnknownName",
    "check",
    "check_expression",
    "check_statements",
]
