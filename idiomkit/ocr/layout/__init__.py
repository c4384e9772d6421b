"""From boxes of text to rows of cells in reading order: the one model of a page that all parsers read.

Start at `book.BookLayout`. `page` sets running headers aside, and `columns` finds the gutters. `rows`,
`bands` and `tables` put a column's lines in order, `table_heads` and `table_rows` find the rows of a table,
and `starts` and `first_rows` the rows that begin entries.
"""
