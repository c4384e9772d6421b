"""Public functions whose keywords are the fields of one typed object."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

P = ParamSpec("P")
D = TypeVar("D", contravariant=True)
T = TypeVar("T", contravariant=True)
R = TypeVar("R", covariant=True)


class TakingKeywords(Protocol[D, T, P, R]):
    @overload
    def __call__(self, dataset: D, options: T, /) -> R: ...

    @overload
    def __call__(self, dataset: D, /, *args: P.args, **keywords: P.kwargs) -> R: ...


def keywords_of(kind: Callable[P, T]) -> Callable[[Callable[[D, T], R]], TakingKeywords[D, T, P, R]]:
    """Let `function(dataset, options)` also be called with the fields of `options`, as `help` then shows it.

    With `@keywords_of(Options)`, `collect(dataset, "deepl", limit=5)` is
    `collect(dataset, Options("deepl", limit=5))`.
    """

    def decorate(function: Callable[[D, T], R]) -> TakingKeywords[D, T, P, R]:
        @wraps(function)
        def with_keywords(dataset: D, *args: Any, **keywords: Any) -> R:
            if len(args) == 1 and type(args[0]) is kind and not keywords:
                return function(dataset, args[0])
            return function(dataset, kind(*args, **keywords))

        own = inspect.signature(function)
        parameters = [own.parameters["dataset"], *inspect.signature(kind).parameters.values()]
        vars(with_keywords)["__signature__"] = own.replace(parameters=parameters)
        with_keywords.__annotations__ = {each.name: each.annotation for each in parameters}
        with_keywords.__annotations__["return"] = own.return_annotation
        return cast(TakingKeywords[D, T, P, R], with_keywords)

    return decorate
