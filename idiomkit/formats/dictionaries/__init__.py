"""Published dictionaries and word lists, each in a format of its own.

A file enters, and its idioms leave. Start at `cedict`; `picking` tells idioms from other words.
"""
