"""PETCI's statistics of bare idioms' translations.

Start at `summary.Study`. `observations` measures each translation, and `measures` sums those.
"""
