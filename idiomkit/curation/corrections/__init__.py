"""Correcting texts: one, all that have some words, or those that a file names.

Requests enter, and one decision leaves. Start at `texts.correct`. `naming` finds the text that a person
means, and `drafts` gathers the changes before they are written.
"""
