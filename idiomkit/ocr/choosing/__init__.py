"""Letting parsers compete for a book: the rules for running entries, records with fields, and a labeller.

A sample of recognised pages enters, with any entries that a person typed, and one parser leaves. Start with
`untaught`, where the parser that explains the text best wins. `taught` goes by the typed entries.
"""
