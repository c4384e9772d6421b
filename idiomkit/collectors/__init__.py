"""Collecting machine translations, through a browser or the official APIs."""
