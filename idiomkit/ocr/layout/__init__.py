"""From boxes of text to rows of cells in reading order: the one model of a page that all parsers read.

Start at `book.BookLayout`. `page` sets running headers aside, `columns` finds the gutters, and `rows`,
`bands` and `tables` are the three ways of reading a column.
"""
