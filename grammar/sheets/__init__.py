"""Reads a designer's spreadsheet, as it is, into a deck.

`reader.read_sheet` takes the steps. `grids` turns the file into rows of cells, `locating` finds the sheet and the
header row, `columns` ties columns to fields, `cards` picks the rows that are cards, and `cells` gives each cell's
value. The deck's directions (its `read`, `skip` and `keep` lines) overrule each step. Where a step has to guess, it
warns, and the warning gives the direction that settles the matter.
"""
