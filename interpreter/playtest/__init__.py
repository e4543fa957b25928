"""Tools that play a rulebook to learn about it: bots, simulation, exact odds and property-based testing."""
