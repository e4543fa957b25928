"""How text becomes a tree. `grammar.parser` is the way in.

`scanner` cuts the text into lines of tokens and `outline` nests them by their indentation. `lines` parses each line
alone with `rules.lark`, so that one mistake never hides the next, and the `build_*` modules make its node.
`assembler` then puts each block into the node of the line above it. `explain` words what went wrong.
"""
