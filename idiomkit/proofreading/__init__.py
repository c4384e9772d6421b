"""Checking a scanned book page by page, and reading the rest of it again with what was checked.

A person's marks on a page enter, and decisions and lessons leave. Start at `pages.OpenPage`, then
`decisions` and `rereading.reread`.
"""
