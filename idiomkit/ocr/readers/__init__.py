"""From page images to boxes of text.

Start at `reader.Reader`, the protocol, and at `registry`, which lists the readers. `lines` has what they
give.
"""
