"""A command's options, from its settings models."""

from collections.abc import Collection, Mapping
from typing import Any, get_args, get_origin

import msgspec
import typer
from typer.core import TyperCommand

from srsadapt.settings import Setting, describe, shown

_GIVEN = "srsadapt.settings"  # the key, in a context's `meta`, of the settings that the user typed


def with_settings(
    *models: type[msgspec.Struct], but: Collection[str] = (), defaults: Mapping[str, str] | None = None
) -> type[TyperCommand]:
    """A class for `command(cls=...)` that adds one option for each setting. `given_settings` has their values.

    An option is named after its setting, unless `Meta(extra=...)` has a "flag". That may hold a "metavar" too.

    Args:
        models: The settings' classes.
        but: Settings that the command has options of its own for.
        defaults: What help says of a setting's default, where that is not simply the model's.
    """

    class SettingsCommand(TyperCommand):
        has_settings = False

        def get_params(self, context: Any) -> Any:
            """The options are made only for the command that is run, so that starting stays quick."""
            if not self.has_settings:
                self.has_settings = True
                settings = [setting for model in models for setting in describe(model).values()]
                self.params += [_option(setting, defaults or {}) for setting in settings if setting.name not in but]
            return super().get_params(context)

    return SettingsCommand


def given_settings(context: typer.Context) -> dict[str, Any]:
    """The settings that the user typed, by name."""
    return dict(context.meta.get(_GIVEN, {}))


def _option(setting: Setting, defaults: Mapping[str, str]) -> Any:
    extra = setting.meta.extra or {}
    value_type, help = setting.type, setting.description
    if get_origin(value_type) in (list, tuple):
        value_type = list[get_args(value_type)[0]]  # type: ignore[misc]
        help += " Repeat for more."
    default = defaults.get(setting.name, shown(setting.default))
    if default not in ("", shown(False)):
        help += f" Default: {default}."

    def keep(context: typer.Context, value: Any) -> None:
        if value is not None and value != []:
            context.meta.setdefault(_GIVEN, {})[setting.name] = value

    name = setting.name.replace("_", "-")
    flag = extra.get("flag", f"--{name}/--no-{name}" if default == shown(True) else f"--{name}")
    declared = typer.Option(
        None,
        flag,
        help=help,
        metavar=extra.get("metavar"),
        min=setting.meta.ge,
        max=setting.meta.le,
        callback=keep,
        expose_value=False,
    )

    # Typer's one public way to make an option is from a function's parameter.
    def takes_it(value: value_type | None = declared) -> None: ...  # type: ignore[valid-type]

    holder = typer.Typer(add_completion=False)
    holder.command()(takes_it)
    (option,) = typer.main.get_command(holder).params
    option.name = setting.name
    return option
