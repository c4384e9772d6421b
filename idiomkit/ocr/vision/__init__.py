"""`--reader llm`: a vision model turns each page into entries, and a local reader checks them.

Start at `asking.ask_pages`, whose replies go to `checking.checked`.
"""
