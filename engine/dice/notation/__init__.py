"""From a roll as it is typed to its tree.

`grammar.lark` reads the text. `phrases` moves each rule in words to the dice that it is about, and
`labels` checks the words that are left. `builder` makes the tree, with `spellings` and `modifiers`
for each pool, and `notes` says where another tool would read the same text another way.
"""

from engine.dice.notation.finding import find_rolls
from engine.dice.notation.parser import parse

__all__ = ["find_rolls", "parse"]
