"""Bots, simulation, odds, properties and coverage."""
