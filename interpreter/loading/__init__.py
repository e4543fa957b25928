"""Finds and reads files, and applies includes and variants."""
