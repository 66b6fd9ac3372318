"""Serving under the path of CASINO_PUBLIC_URL. Django writes that path into its links; this takes it off requests."""

from django.conf import settings

from casino.server.pools import Scope


def without_prefix(scope: Scope) -> Scope:
    """A path that lacks the prefix is left alone: a proxy has taken it off, or a probe has come to the port itself."""
    prefix, path = settings.FORCE_SCRIPT_NAME, scope["path"]
    if not prefix or not path.startswith(f"{prefix}/"):
        return scope
    return {**scope, "path": path.removeprefix(prefix)}
