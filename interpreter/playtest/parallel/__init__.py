"""Runs tasks in this process, in local processes or on a Dask cluster, with the same results."""

from .interrupts import ctrl_c_deferred
from .mapping import MOST_JOBS, check_workers, kept_workers, parallel_map

__all__ = ["MOST_JOBS", "check_workers", "ctrl_c_deferred", "kept_workers", "parallel_map"]
