"""Runs tasks in this process, in local processes or on a Dask cluster, with the same results."""

from .interrupts import ctrl_c_deferred
from .mapping import MOST_JOBS, parallel_map

__all__ = ["MOST_JOBS", "ctrl_c_deferred", "parallel_map"]
