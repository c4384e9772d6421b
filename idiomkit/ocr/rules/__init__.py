"""The parser for dense running entries and word lists.

Start at `parsing.RuleParser`. `blocks` groups the rows from each start of an entry, and `fields` divides a
block.
"""
