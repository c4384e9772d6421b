"""The local page on which a person decides doubts and edits texts.

Start at `server.create_app`. `routes` serves the doubts of a `queue`, and `page_routes` the pages of a
book. The page itself is in `static`.
"""
