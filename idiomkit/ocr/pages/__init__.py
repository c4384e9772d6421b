"""From files to upright page images.

`scans` lists the pages of the files, `preparing` evens and levels each, and `cutting` cuts out its lines.
"""
