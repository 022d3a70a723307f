"""The `wearable-vo2` command.

Command modules import only click and the standard library at the top, and the rest inside each command,
so that `--help` answers at once and no command pays for another's libraries.
"""

import gc
import io
import os
import sys
from collections import UserDict
from importlib import import_module
from typing import Any

import click

from wearable_vo2.cli.feedback import with_remedy
from wearable_vo2.errors import InputError
from wearable_vo2.report.cells import printable

_INTERRUPTED = 130
_ALLOCATIONS_PER_COLLECTION = 100_000

# Command: the module that defines it as `<command>_command`.
_COMMANDS = {
    "demo": "demo",
    "trend": "trend",
    "sessions": "sessions",
    "report": "trend",
    "explain": "sessions",
    "races": "races",
    "bests": "races",
    "sync": "sync",
    "profile": "profile",
    "exclude": "exclusions",
    "include": "exclusions",
    "serve": "serve",
    "team": "team",
    "method": "trend",
    "predict": "predict",
    "equations": "predict",
    "validate": "validate",
    "refit": "validate",
    "train": "train",
    "models": "models",
    "monitor": "monitor",
}


class _LazyCommands(UserDict[str, Any]):
    """Holds each command's module, and imports it on use. click finds the near misses of a name among the keys."""

    def __getitem__(self, name: str) -> click.Command:
        command: click.Command = getattr(import_module(f"{__name__}.{self.data[name]}"), f"{name}_command")
        return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        """Give every failure that the user can act on as one line."""
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            raise click.UsageError(printable(error.format_message())) from None
        except InputError as error:
            raise click.ClickException(printable(with_remedy(error))) from None
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(printable(cause)) from None


@click.group(
    cls=_Commands,
    commands=_LazyCommands(_COMMANDS),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="wearable-vo2")
def main() -> None:
    """A daily VO2max trend from your own watch exports. A wellness estimate, not a medical device.

    Start with `wearable-vo2 demo`, or `wearable-vo2 trend FOLDER`.
    """


def run() -> None:
    """Run the command as a process of its own."""
    # Our arrays are small and our parallel work is in processes, so BLAS's threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would redirect in a code page that lacks most names
    try:
        main(prog_name="wearable-vo2")
    finally:
        gc.freeze()  # spares the exit a last search for cycles
