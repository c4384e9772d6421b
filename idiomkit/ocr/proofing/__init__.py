"""Repairs to what was read, and the doubts that remain.

Characters as read enter, and texts with their risks leave. Start at `vote.settle` for English, and at
`verdicts.check_headword` for headwords.
"""
