"""PoI: the percentage of a corpus's sentences that hold an idiom."""
