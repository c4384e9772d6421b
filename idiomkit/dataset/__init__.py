"""The dataset folder: its records, journal and evidence, and the corrected view that stages read.

Stages write the `records` and read them back as a catalogue of idioms, with `corrections` applied. Start at
`records`, then `loading.load_catalogue`.
"""
