"""Where a dataset's bytes live: the folder, its tables, transactions, the journal and migrations.

Start at `folder.Dataset`. A `table` says which files hold a kind of record, and a `transaction` changes
several of them at once or not at all.
"""
