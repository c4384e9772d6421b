"""The options of every command that asks a language model, and the settings that they stand for."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from idiomkit.cli._shared import F, language_option, selection_options, together
from idiomkit.errors import UsageError

if TYPE_CHECKING:
    from idiomkit.chat.settings import LlmSettings


class _Amount(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail(f"{value} is not a number.", param, ctx)


_POSITIVE = _Amount(min=0, min_open=True)


def _prices(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, tuple[float, float]]:
    prices = {}
    for text in given:
        model, _equals, amounts = text.rpartition("=")
        if amounts.count(",") != 1:
            raise click.BadParameter("give dollars per million input and output tokens, such as 0.5,1.5.")
        first, second = (_Amount(min=0).convert(amount, None, None) for amount in amounts.split(","))
        prices[model] = first, second
    return prices


def _params(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    params = {}
    for name, equals, value in (text.partition("=") for text in given):
        if not (name and equals):
            raise click.BadParameter("give a name and a value, such as temperature=0.7.")
        try:
            params[name] = json.loads(value, parse_constant=str)
        except ValueError:
            params[name] = value
    return params


class _ModelOption(click.Option):
    """An option that a command gets in its parameter `asking`."""


class _RequestOption(_ModelOption):
    """An option that means nothing unless a model is asked."""


@dataclass(frozen=True)
class Asking:
    """What the command line says about asking a model."""

    dry_run: bool
    yes: bool
    model: str | None
    given: dict[str, Any]  # the other fields of `LlmSettings`

    def settings(self) -> LlmSettings:
        from idiomkit.chat.settings import LlmSettings

        return LlmSettings(self.model or "", **self.given)


def _with_asking(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def gathering(**given: Any) -> None:
        declared = click.get_current_context().command.params
        own = {each.name: given.pop(each.name) for each in declared if isinstance(each, _ModelOption)}
        command(asking=Asking(own.pop("dry_run"), own.pop("yes"), own.pop("model", None), own), **given)

    return gathering


def refuse_request_options(why: str, but: str = "") -> None:
    """Where no model is asked. A spending cap, above all, must not seem to hold where it does not."""
    context = click.get_current_context()
    for each in context.command.params:
        is_given = context.get_parameter_source(each.name or "") is ParameterSource.COMMANDLINE
        if is_given and isinstance(each, _RequestOption) and each.name != but:
            raise UsageError(f"{each.opts[0]} {why}")


option = click.option
_model_option = partial(click.option, cls=_ModelOption)
_request_option = partial(click.option, cls=_RequestOption)
model_option = _model_option("--model", required=True, metavar="NAME", help="The model that writes.")
only_judge_option = _model_option(
    "--model", "--judge-model", "model", required=True, metavar="NAME", help="The model that scores."
)
judge_option = _request_option(
    "--judge-model", default="", metavar="NAME", help="The model that scores (default: --model)."
)
judge_runs_option = option(
    "--judge-runs",
    type=click.IntRange(1, 100),
    default=5,
    show_default=True,
    metavar="N",
    help="How often the judge gives each score. Raising it later asks only for the further runs.",
)
same_model_option = _request_option(
    "--same-model", is_flag=True, help="Go on from results that were made with another server or --param."
)
target_option = option(
    "--target", default="English", show_default=True, help="The language to translate into."
)
request_options = together(
    _request_option(
        "--concurrency",
        type=click.IntRange(1, 512),
        default=8,
        show_default=True,
        metavar="N",
        help="Requests at a time.",
    ),
    _request_option("--rpm", type=_POSITIVE, metavar="N", help="At most N requests a minute."),
    _request_option("--tpm", type=_POSITIVE, metavar="N", help="At most N tokens a minute."),
    _request_option(
        "--max-cost",
        type=_Amount(min=0),
        metavar="USD",
        help="Start no request that could take this run past it.",
    ),
    _request_option(
        "--price",
        "prices",
        multiple=True,
        callback=_prices,
        metavar="[MODEL=]IN,OUT",
        help="Dollars per million input and output tokens; may repeat.",
    ),
    _request_option(
        "--param",
        "params",
        multiple=True,
        callback=_params,
        metavar="NAME=VALUE",
        help="A field for every request, such as reasoning_effort=low; may repeat.",
    ),
    _request_option(
        "--max-tokens", type=click.IntRange(min=1), metavar="N", help="One token limit for every reply."
    ),
    _request_option(
        "--timeout",
        type=_POSITIVE,
        default=300,
        show_default=True,
        metavar="S",
        help="The wait for one reply.",
    ),
    _request_option(
        "--batch", is_flag=True, help="Use the Batch API: half the price, and up to a day for each step."
    ),
    _request_option("--retry-failed", is_flag=True, help="Ask again where earlier replies were unusable."),
    _request_option("--keep-going", is_flag=True, help="Go on even if most replies are unusable."),
    _request_option("--dry-run", is_flag=True, help="Estimate requests and dollars, and send nothing."),
    _model_option("--yes", "-y", is_flag=True, help="Start without showing the estimate and asking."),
    _with_asking,
)
server_options = together(
    _request_option(
        "--base-url",
        default="",
        metavar="URL",
        help="An OpenAI-compatible server (default: OPENAI_BASE_URL, else OpenAI). Key: OPENAI_API_KEY.",
    ),
    request_options,
)
# For a command that asks a model only when told to
chat_options = together(
    _model_option("--model", metavar="NAME", help="The language model to ask."), server_options
)
test_set_option = option(
    "--test-set", metavar="NAME", help="Take the sentences from this test set, which `poi --test-set` stores."
)
idiom_options = together(
    selection_options,
    language_option,
    option("--plausible", is_flag=True, help="Work on the plausible idioms of `llm mine`, not on real ones."),
)


def strategies_option(default: str | None, meaning: str) -> Callable[[F], F]:
    return option("--strategies", default=default, show_default=True, metavar="NAMES", help=meaning)


def sentences_option(meaning: str) -> Callable[[F], F]:
    return option("--sentences", type=click.IntRange(1, 100), metavar="N", help=meaning)
