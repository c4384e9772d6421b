"""The text of one cell or field, as other programs and dictionaries write it.

A cell enters, and plain senses, readings and tags leave. Start at `glosses`.
"""
