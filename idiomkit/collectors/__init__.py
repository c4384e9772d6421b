"""Collecting machine translations, through a browser or the official APIs.

Idioms or sentences enter, and a snapshot of an engine's results leaves. Start at `run.collect`. It asks
through a `route` (`web`, `api` or `model`), and `answer_store` keeps each answer as it arrives.
"""
