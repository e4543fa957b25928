"""Checked tree to resumable Python."""
