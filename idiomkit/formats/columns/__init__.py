"""Tables of any file format: what each column holds, and the items that the rows make.

Rows of cells enter, and items leave. Start at `rows.read_tables`, which gets a `plan` from
`judging.judge_columns`.
"""
