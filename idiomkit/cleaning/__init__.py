"""Cleaning rules, OCR repairs and the audit. Cleaned text is always derived, never stored."""
