"""Reading a book as a table: what recurs divides it into records, and those into fields, which get roles.

Start at `parsing.RecordParser`. `labels` and `fields` divide the rows, `looks` finds the headwords and
`headings` their records, `keys` tells which fields of two records correspond, and `roles` what each is.
"""
