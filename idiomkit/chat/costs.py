"""Prices, running totals and the spending cap."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import genai_prices

from idiomkit.chat.reply import TokenCounts
from idiomkit.chat.settings import LlmSettings, untagged
from idiomkit.errors import StoppedError, UsageError

BATCH_SHARE = 0.5  # of the usual price
CACHE_WRITE_SURCHARGE = 0.25  # of the input price, as OpenAI bills from GPT-5.6 on


class ListedPrice(NamedTuple):
    provider: str
    price: tuple[float, float]


@cache
def listing(model: str) -> ListedPrice | None:
    """Who sells a model and for how much a million tokens, by genai-prices' offline table."""
    try:
        found = genai_prices.calc_price(genai_prices.Usage(input_tokens=1000, output_tokens=1000), model)
    except LookupError:
        return None
    return ListedPrice(found.provider.id, (float(found.input_price * 1000), float(found.output_price * 1000)))


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 1 or amount == 0 else f"${amount:.{4 if amount >= 0.001 else 6}f}"


@dataclass
class Total:
    """Counts are fractions in an estimate that was scaled up from a sample."""

    requests: float = 0
    prompt_tokens: float = 0
    completion_tokens: float = 0
    cost: float | None = 0.0  # None for a model without a price

    def add(self, usage: TokenCounts, cost: float | None, weight: float = 1) -> None:
        self.requests += weight
        self.prompt_tokens += usage.prompt * weight
        self.completion_tokens += usage.completion * weight
        self.cost = None if cost is None or self.cost is None else self.cost + cost * weight


class Budget:
    """A request may start only if the most that it could cost still fits beside those in flight."""

    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self._prices = {untagged(model): price for model, price in settings.prices.items()}
        self.cap = settings.max_cost
        self.totals: dict[str, Total] = defaultdict(Total)  # by model
        self.spent = 0.0
        self.unconfirmed = 0  # requests charged at their most, for want of a reply or of its token counts
        self._largest: dict[str, TokenCounts] = defaultdict(lambda: TokenCounts(0, 0))
        self._overrun: dict[str, float] = defaultdict(lambda: 1.0)  # a prompt as billed, over our bound
        for model in map(untagged, (settings.model, settings.judge_model)):
            if self.cap is not None and self.price(model) is None:
                raise UsageError(
                    f'--max-cost needs a price, and none is known for "{model}". Give its dollars per '
                    f"million input and output tokens, such as --price {model}=0.5,1.5."
                )

    def price(self, model: str) -> tuple[float, float] | None:
        listed = listing(model)
        return self._prices.get(model) or self._prices.get("") or (listed and listed.price)

    def cost(self, model: str, usage: TokenCounts) -> float | None:
        if (price := self.price(model)) is None:
            return None
        share = BATCH_SHARE if self._settings.batch else 1
        billed_input = usage.prompt + usage.cache_writes * CACHE_WRITE_SURCHARGE
        return (billed_input * price[0] + usage.completion * price[1]) * share / 1e6

    def worst_cost(self, model: str, limit: TokenCounts) -> float:
        """The cost of using all of `limit`, or more where this server has billed beyond a limit before."""
        largest = self._largest[model]
        prompt = max(math.ceil(limit.prompt * self._overrun[model]), largest.prompt)
        completion = max(limit.completion, largest.completion)
        cache_writes = prompt if largest.cache_writes else limit.cache_writes
        return self.cost(model, TokenCounts(prompt, completion, cache_writes)) or 0.0

    def fits(self, amount: float) -> bool:
        return self.cap is None or self.spent + amount <= self.cap

    def charge(self, model: str, usage: TokenCounts | None, limit: TokenCounts) -> float:
        """Count a request that was or may have been billed, and give its cost."""
        self.unconfirmed += usage is None
        if usage:
            self._largest[model] = TokenCounts(*map(max, usage, self._largest[model]))
            self._overrun[model] = max(usage.prompt / limit.prompt, self._overrun[model])
        usage = usage or limit
        cost = self.cost(model, usage)
        self.totals[model].add(usage, cost)
        self.spent += cost or 0
        return cost or 0.0

    def reached(self, amount: float) -> StoppedError:
        return StoppedError(
            f"Stopped at the spending cap: {dollars(self.spent)} of {dollars(self.cap or 0)} is spent, and "
            f"the next request could cost {dollars(amount)}. Finished work is kept; run the command again "
            "to go on, with a higher --max-cost if need be."
        )
