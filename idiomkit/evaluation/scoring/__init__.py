"""From one rendering of one idiom to its score, its label and the reason.

Start at `scorer.Scorer`. `examining` measures a rendering's words, `questions` asks the model about its
meaning, and `labels` makes a label of both with the fitted `weights`. `judge` asks a language model instead.
"""
