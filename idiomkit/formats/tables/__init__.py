"""The files that hold a table: each is read into rows, which `columns` makes sense of.

A file enters, and its rows leave. Start at `delimited`.
"""
