"""From boxes of text to rows of cells in reading order: margins, columns, and the columns of tables.

Start at `rows.arrange`. `furniture` sets running headers aside, and `columns` finds the gutters.
"""
