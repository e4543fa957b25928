"""Turns the commands' results into text, JSON, CSV and plots."""
