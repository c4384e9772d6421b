"""Google Cloud Translation (v2)."""

from typing import Any

from idiomkit.collectors.api.base import Api

_CODES = {"zh": "zh-CN", "zh-Hans": "zh-CN", "zh-Hant": "zh-TW", "nb": "no"}


class GoogleApi(Api):
    name = "Google Cloud Translation"
    key_variables = ("GOOGLE_TRANSLATE_API_KEY", "GOOGLE_API_KEY")
    max_texts = 128
    path = "/language/translate/v2"
    origins = ("https://translation.googleapis.com",)

    def headers(self) -> dict[str, str]:
        return {"X-Goog-Api-Key": self.key}

    def body(self, texts: list[str], language: str) -> object:
        source, target = (_CODES.get(code, code) for code in (language, self.target))
        # The default format is HTML, which would escape apostrophes.
        return {"q": texts, "source": source, "target": target, "format": "text"}

    def read(self, reply: Any) -> list[str]:
        return [each["translatedText"] for each in reply["data"]["translations"]]
