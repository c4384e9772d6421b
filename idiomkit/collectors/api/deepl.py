"""DeepL's API (v2)."""

from typing import Any

from idiomkit.collectors.api.base import Api, Translated
from idiomkit.languages.targets import service_code

_TARGETS = {
    "de-CH": "de-CH",
    "en": "en-US",
    "en-GB": "en-GB",
    "es-419": "es-419",
    "fa-AF": "prs",
    "fil": "tl",
    "fr-CA": "fr-CA",
    "kok": "gom",
    "ku": "kmr",
    "no": "nb",
    "pt": "pt-BR",
    "pt-PT": "pt-PT",
    "zh": "zh-Hans",
    "zh-Hant": "zh-Hant",
}


class DeepLApi(Api):
    service = "DeepL's API"
    key_variables = ("DEEPL_AUTH_KEY", "DEEPL_API_KEY")
    max_texts = 50
    path = "/v2/translate"
    usual_model = "quality_optimized"  # unasked, it would use latency_optimized
    target_codes = _TARGETS

    def usual_origin(self) -> str:
        return "https://api-free.deepl.com" if self.key.endswith(":fx") else "https://api.deepl.com"

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"DeepL-Auth-Key {self.key}"}

    def body(self, texts: list[str], language: str) -> object:
        target = service_code(self.target, _TARGETS)
        return {
            "text": texts,
            "source_lang": language.upper(),
            "target_lang": target.upper(),
            "model_type": self.model,
        }

    def read(self, reply: Any) -> list[Translated]:
        return [Translated(each["text"], each.get("model_type_used") or "") for each in reply["translations"]]
