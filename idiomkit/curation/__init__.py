"""Changing a dataset by hand: importing, adding, correcting and removing.

Files and a person's decisions enter, and changed dataset text leaves. Start at `importing.import_file` for
lists, at `corrections` for edits, and at `decisions` for taking one back.
"""
