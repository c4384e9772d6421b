"""Cleaning rules, OCR repairs and the audit. Cleaned text is always derived, never stored.

A translation enters `rules.clean`, and its cleaned text leaves. `filtering` sorts an entry's translations
into gold, human and machine, and `audit` lists the errors that no rule can mend.
"""
