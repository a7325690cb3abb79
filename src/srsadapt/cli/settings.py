"""A command's options, from its settings model."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from typing import Annotated, Any, get_args, get_origin

import msgspec
import typer

from srsadapt.settings import Setting, describe, shown

Command = Callable[..., None]


def with_settings(
    *models: type[msgspec.Struct], but: Collection[str] = (), defaults: Mapping[str, str] | None = None
) -> Callable[[Command], Command]:
    """Give a command one option for each setting. Its `**settings` gets those that the user typed.

    An option is named after its setting, unless `Meta(extra=...)` has a "flag". That may hold a "metavar" too.

    Args:
        models: The settings' classes.
        but: Settings that the command has options of its own for.
        defaults: What help says of a setting's default, where that is not simply the model's.
    """
    settings = {name: setting for model in models for name, setting in describe(model).items() if name not in but}
    options = [
        _option(setting, (defaults or {}).get(name, shown(setting.default))) for name, setting in settings.items()
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            untouched = {name for name in settings if given[name] is None or given[name] == []}
            command(**{name: value for name, value in given.items() if name not in untouched})

        own = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
        run.__signature__ = inspect.Signature([*own, *options])  # type: ignore[attr-defined]
        return run

    return decorate


def _option(setting: Setting, default: str) -> inspect.Parameter:
    extra = setting.meta.extra or {}
    flags = [extra["flag"]] if "flag" in extra else []
    help, kind = setting.description, setting.type
    if get_origin(kind) in (list, tuple):
        help, kind = f"{help} Repeat for more.", list[get_args(kind)[0]]  # type: ignore[misc]
    if default and (setting.type is not bool or default != shown(False)):
        help = f"{help} Default: {default}."
    option = typer.Option(*flags, help=help, metavar=extra.get("metavar"), min=setting.meta.ge, max=setting.meta.le)
    annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(setting.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
