"""From one rendering of one idiom to its score, its label and the reason.

Start at `scorer.Scorer`. `examining` measures a rendering's words, and some are `evident` from those. For the
rest, the model answers `questions`, and `labels` applies the `weights`. `judge` asks a language model.
"""
