"""The HTML report, the page of `diff`, and tables and figures for a paper.

A dataset enters, and one page that needs no server leaves. Start at `page.write_report`, which draws the
`sections`. `results` lays out what `evaluate` finds, and `changes_page` what `diff` does.
"""
