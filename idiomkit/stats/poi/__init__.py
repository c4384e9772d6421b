"""PoI: the percentage of a corpus's sentences that hold an idiom.

Corpora enter, and counts and concordances leave. Start at `counting.count_in_corpora`.
"""
