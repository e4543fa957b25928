"""The tree: frozen nodes with source spans. Variants, diffs, docs and the checker all work on it."""

from .base import *
from .declarations import *
from .directions import *
from .expressions import *
from .statements import *
