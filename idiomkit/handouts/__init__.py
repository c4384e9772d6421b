"""A passage with its idioms glossed, for the terminal or for print."""
