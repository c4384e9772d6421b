"""The pages of results that `diff` and `evaluate` write.

An evaluation or a comparison of snapshots enters, and a file leaves. Start at `results` or `changes_page`.
"""
