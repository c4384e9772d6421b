"""From one rendering of one idiom to its score, its label and the reason.

Start at `scorer.Scorer`. `signals` measures a rendering, and `labels` makes a score and a label of that
with the fitted `weights`. `judge` asks a language model instead.
"""
