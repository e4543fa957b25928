"""Reads a designer's spreadsheet into a deck, without asking that it be tidied first.

`reader.read_sheet` runs the steps. `grids` turns the file into rows of cells, `locating` finds the sheet and the header
row, `columns` binds columns to fields, `cards` picks the rows that are cards, and `cells` gives each cell's value. The
deck's directions (its `read`, `skip` and `keep` lines) override each step. A step that has to guess gives a warning,
whose hint is the direction that would remove the doubt.
"""
