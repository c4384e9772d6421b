"""Reading a book as a table: what recurs divides it into records, and those into fields, which get roles.

Pages of text boxes go in, and entries come out. Start at `parsing.RecordParser`, which takes these steps:
`lines` and `tables` put the text in order, `labels` and `fields` divide it, `headings` finds each record,
`keys` tells which fields of two records correspond, and `roles` says what each kind of field is.
"""
