"""From boxes of text to the fields of entries.

Start at `parsing.RuleParser`. `starts` finds the rows that begin entries, `blocks` groups the rows,
`fields` divides a block, and `proofed` has the result that every parser gives.
"""
