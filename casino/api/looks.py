"""Records in the access log what an API key has read."""

from typing import Any

from casino.accounts.users import match_player
from casino.api.routes import Call, Route
from casino.compliance.models import Export
from casino.operations import access_log
from games.models import Participation

# What these routes answer says nothing about a player. Every other read by a key is recorded.
_IMPERSONAL = ("tables", "rulesets", "currencies", "brands", "access-log")


def record(route: Route, call: Call, arguments: dict[str, Any], answer: Any) -> None:
    """Call it after the handler of a read, and before its answer is sent."""
    if not route.is_for_operators or (section := route.path.split("/")[2]) in _IMPERSONAL:
        return
    is_download = section == "reports" or access_log.is_file(answer)
    if is_download or section != "exports":
        players = _players_read(route, arguments, answer)
        access_log.record_look(call.request, call.actor, players, is_download=is_download)


def _players_read(route: Route, arguments: dict[str, Any], answer: Any) -> list[str]:
    query = dict(arguments.get("query", {}))
    if "player_id" in arguments:
        return [arguments["player_id"]]
    if "hand_id" in arguments:
        return list(Participation.objects.filter(hand=arguments["hand_id"]).values_list("player", flat=True))
    if "export_id" in arguments:
        return [Export.objects.get(id=arguments["export_id"]).player or ""]
    if query.get("player"):
        return [match_player(query["player"], query.get("brand")) or ""]
    if route.path == "/operator/players" and (query["username"] or query["external_id"]):
        return [player["id"] for player in answer["results"]]
    return []
