"""From files to upright page images.

`scans` lists the pages of the files, and `preparing` evens and levels each. `flattening` undoes any curl,
and `cutting` cuts out its lines.
"""
