from typing import Any

from django.db import migrations, models
from django.db.models import Case, F, OuterRef, Subquery, Value, When
from django.db.models.functions import Coalesce


def fill_in(apps: Any, schema_editor: Any) -> None:
    hand = apps.get_model("games", "HandSummary").objects.filter(id=OuterRef("hand"))
    apps.get_model("games", "Participation").objects.update(
        game=Coalesce(Subquery(hand.values("ruleset")), Value("")),
        result=Case(
            When(status__in=["open", "void"], then=F("status")),
            When(net__gt=0, then=Value("won")),
            When(net__lt=0, then=Value("lost")),
            default=Value("even"),
        ),
    )


class Migration(migrations.Migration):
    dependencies = [("games", "0002_uptime")]

    operations = [
        migrations.AddField(
            model_name="participation",
            name="game",
            field=models.CharField(db_default="", max_length=64, help_text="The rule set's slug."),
        ),
        migrations.AddField(
            model_name="participation",
            name="result",
            field=models.CharField(
                db_default="",
                help_text="won, lost or even once settled, and otherwise the status.",
                max_length=8,
            ),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="participation",
            index=models.Index(fields=["player", "game", "result", "hand"], name="parts_by_game_and_result"),
        ),
    ]
