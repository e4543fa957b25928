"""Turns text into a tree. Other packages use it through `grammar.parser`.

`scanner` cuts the text into lines of tokens, and `indentation` nests the lines. `lines` parses each line alone by
`rules.lark`, so that one mistake never hides the next, and the `build_*` modules make its node. `assembler` checks that
the line may stand in its block, and puts each block into the node of the line above it. `explain`, `syntax_hints` and
`misplaced` write the error messages.
"""
