"""Checking a scanned book page by page, and reading the rest of it again with what was checked."""
