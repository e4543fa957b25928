"""What every HTML page shares: the Jinja environment, and in `templates/` the frame and the base style."""

from .environment import environment

__all__ = ["environment"]
