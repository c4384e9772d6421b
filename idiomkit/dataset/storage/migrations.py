"""Raising a dataset to the present format. It happens with the first write, and reading never does it.

Format 1 kept sources, snapshots and corrections in one file each, which two branches could not both add to.
Format 3 only adds fields and files to format 2, and older corrections stay as they were written.
The result depends on nothing but the text, so that two branches which both raise it still merge.
"""

import re

from idiomkit.dataset.records import CORRECTIONS, SNAPSHOTS, SOURCES
from idiomkit.dataset.storage.settings import FORMAT_VERSION, SETTINGS_FILE
from idiomkit.dataset.storage.table import R, Table
from idiomkit.dataset.storage.transaction import Transaction


def _take_former(transaction: Transaction, table: Table[R]) -> list[R]:
    if not (path := transaction.data / table.former).exists():
        return []
    records = transaction.read_file(table, path)
    transaction.write_bytes(path, ())
    return records


def upgrade(transaction: Transaction) -> None:
    """Stage what is needed, if anything. A file that an older branch brought back is taken in too."""
    for source in _take_former(transaction, SOURCES):
        transaction.save_source(source)
    for snapshot in _take_former(transaction, SNAPSHOTS):
        transaction.add_part(SNAPSHOTS, [snapshot], engine=snapshot.engine, name=snapshot.name)
    for correction in _take_former(transaction, CORRECTIONS):
        transaction.write(CORRECTIONS, [correction], decision=correction.decision)
    path = transaction.folder / SETTINGS_FILE
    setting = rb"(?m)^((?:\xef\xbb\xbf)?\s*[\"']?format[\"']?\s*=\s*)\d+"
    if (raised := re.sub(setting, rb"\g<1>%d" % FORMAT_VERSION, old := path.read_bytes(), count=1)) != old:
        transaction.write_bytes(path, [raised])
