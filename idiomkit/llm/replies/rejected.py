"""The rejected replies, with their words where the journal has them."""

from typing import NamedTuple

from idiomkit.chat.reply import read_reply
from idiomkit.chat.request import JOURNAL_JOB
from idiomkit.dataset.llm_records import REJECTIONS
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import journal_to_read
from idiomkit.languages import chosen_language


class RejectedReply(NamedTuple):
    idiom: str
    step: str
    model: str
    reason: str
    reply: str | None


def rejected_replies(dataset: Dataset, *, language: str | None = None) -> list[RejectedReply]:
    """`llm rejected`: the replies that did not become data, and why."""
    rejected = []
    with journal_to_read(dataset.folder) as journal:
        for row in dataset.read(REJECTIONS, language=chosen_language(language)):
            entry = journal.get(JOURNAL_JOB, row.reply)
            reply = read_reply(entry["response"]) if entry else None
            words = reply.text if reply else None
            form = row.idiom.partition(":")[2]
            rejected.append(RejectedReply(form, row.step, row.model, row.reason, words))
    return rejected
