"""The HTML report, and tables and figures for a paper."""
