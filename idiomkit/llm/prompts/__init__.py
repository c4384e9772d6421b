"""The papers' prompts and the translation strategies, as data.

The TOML files enter, and prompts to fill in leave. Start at `strategies`.
"""
