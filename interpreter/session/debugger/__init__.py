"""Stepping through the rules, and finding out why they did what they did."""
