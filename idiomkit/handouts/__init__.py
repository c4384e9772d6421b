"""A passage with its idioms glossed, for the terminal or for print.

A text enters, and a handout leaves. Start at `glossing.gloss`.
"""
