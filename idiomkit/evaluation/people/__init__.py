"""People's labels: a blind sample leaves as a sheet, and comes back to check and correct the scorer.

`sample` draws it, `sheets` writes and reads it, and `agreement` has the figures.
"""
