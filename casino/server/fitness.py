"""Whether this process may serve this database. Only `serve` checks that before it starts."""

from casino.core.db import schema
from casino.operations import setup


class Fitness:
    """It checks the settings until they pass, and the schema every few seconds, since an upgrade may change that."""

    def __init__(self) -> None:
        self._settings_fit = False

    def require(self) -> None:
        schema.require_usable_lately()
        if not self._settings_fit:
            setup.check_settings_fit()
            self._settings_fit = True
