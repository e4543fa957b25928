"""The table in the browser, which `bones serve` runs. docs/architecture.md says how its parts fit together."""
