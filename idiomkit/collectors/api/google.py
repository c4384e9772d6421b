"""Google Cloud Translation (v2)."""

from typing import Any

from idiomkit.collectors.api.base import Api, Translated

_CODES = {"zh": "zh-CN", "zh-Hans": "zh-CN", "zh-Hant": "zh-TW", "nb": "no"}


class GoogleApi(Api):
    service = "Google Cloud Translation"
    key_variables = ("GOOGLE_TRANSLATE_API_KEY", "GOOGLE_API_KEY")
    max_texts = 128
    path = "/language/translate/v2"

    def usual_origin(self) -> str:
        return "https://translation.googleapis.com"

    def headers(self) -> dict[str, str]:
        return {"X-Goog-Api-Key": self.key}

    def body(self, texts: list[str], language: str) -> object:
        source, target = (_CODES.get(code, code) for code in (language, self.target))
        # The default format is HTML, which would escape apostrophes.
        body = {"q": texts, "source": source, "target": target, "format": "text"}
        return body | {"model": self.model} if self.model else body

    def read(self, reply: Any) -> list[Translated]:
        """The model's name is stored without the user's project, which starts it."""
        model = self.model.rpartition("/models/")[2] or "general/nmt"
        return [Translated(each["translatedText"], model) for each in reply["data"]["translations"]]
