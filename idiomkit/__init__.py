"""Build, refresh and study datasets of idiom translations."""
