"""The page that `bones report` writes.

Each module named for a section turns figures into its sentences and `blocks`, and the templates draw those.
"""

from .page import Page, report_page

__all__ = ["Page", "report_page"]
