"""The steps of the pipeline, one a file.

Idioms or an earlier step's records enter each, and its own records leave. Start at `sentences`.
"""
