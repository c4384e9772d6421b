"""Storing a correction as it is given, such as one in the shape of an older format."""

from idiomkit.dataset.decisions import record_decision


def add_correction(dataset, correction):
    with dataset.transaction() as transaction:
        return record_decision(transaction, [correction])[0]
