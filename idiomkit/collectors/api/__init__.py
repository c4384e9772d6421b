"""Asking a translator's official API.

Queries enter, and answers leave. Start at `base.Api`; `deepl` and `google` know each service's requests.
"""
