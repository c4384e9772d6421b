"""Keep what was read: pages in the journal, and entries, doubts and crops in the dataset.

Parsed entries enter `records.Records`, and `merging.merge` joins those with what the source holds already.
"""
