"""DeepL's API (v2)."""

from typing import Any

from idiomkit.collectors.api.base import Api
from idiomkit.languages.targets import service_code

_TARGETS = {
    "en": "en-US",
    "en-GB": "en-GB",
    "es-419": "es-419",
    "fa-AF": "prs",
    "fil": "tl",
    "kok": "gom",
    "no": "nb",
    "pt": "pt-BR",
    "pt-PT": "pt-PT",
    "zh": "zh-Hans",
    "zh-Hant": "zh-Hant",
}


class DeepLApi(Api):
    name = "DeepL's API"
    key_variables = ("DEEPL_AUTH_KEY", "DEEPL_API_KEY")
    max_texts = 50
    path = "/v2/translate"
    origins = ("https://api.deepl.com", "https://api-free.deepl.com")

    def usual_origin(self) -> str:
        paid, free = self.origins
        return free if self.key.endswith(":fx") else paid

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"DeepL-Auth-Key {self.key}"}

    def body(self, texts: list[str], language: str) -> object:
        target = service_code(self.target, _TARGETS)
        return {"text": texts, "source_lang": language.upper(), "target_lang": target.upper()}

    def read(self, reply: Any) -> list[str]:
        return [each["text"] for each in reply["translations"]]
