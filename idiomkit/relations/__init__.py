"""How a dataset's idioms relate to one another, and how a corpus renders one of them.

A catalogue enters, and pairs of idioms leave. Start at `pairs.find_relations`.
"""
