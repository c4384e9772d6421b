"""The networks that tell gold from other translations, and what they read.

Translations enter, and a score for each leaves. Start at `lstm`, the simplest.
"""
