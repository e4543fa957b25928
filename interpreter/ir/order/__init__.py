"""Works out which code depends on the order of a shuffled zone, so that no shuffle is ignored.

A shuffled hidden zone keeps its things in printed order until something needs their real order. This analysis finds
those places. `passes.ordering` then makes statements decide the order there, and has pure code tried in other orders.
"""

from .demands import Demands
from .searches import searches_changed_by
from .tracing import trace_block, trace_program

__all__ = ["Demands", "searches_changed_by", "trace_block", "trace_program"]
