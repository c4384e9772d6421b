"""Asking a translator's site in a browser.

Queries enter, and answers with screenshots leave. Start at `route.WebRoute`. What differs between sites is
data, in `profiles`.
"""
