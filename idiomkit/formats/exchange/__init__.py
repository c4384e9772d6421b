"""Formats for translators' tools and for the Hugging Face Hub.

A dataset's translations enter, and files leave. Start at `tmx`.
"""
