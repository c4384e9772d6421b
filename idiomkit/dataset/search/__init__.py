"""Finding idioms: by any spelling, in running text, and through the index of `lookup`.

`finder.Finder` takes a text and gives the idioms in it. `lookup.lookup` takes a query and gives the
matching idioms, from the database that `index` keeps.
"""
