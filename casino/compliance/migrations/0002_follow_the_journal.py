from typing import Any

from django.db import migrations, models


def set_positions(apps: Any, schema_editor: Any) -> None:
    """The totals already have every journalled hand. The periodic audit has no state, so it starts again."""
    last = apps.get_model("compliance", "JournalRecord").objects.order_by("position").last()
    apps.get_model("compliance", "TotalsProgress").objects.create(position=last.position if last else 0)
    apps.get_model("compliance", "AuditProgress").objects.update(position=0)


class Migration(migrations.Migration):
    dependencies = [
        ("compliance", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="AuditState",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "name", "key", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(max_length=32)),
                ("key", models.TextField()),
                ("value", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="TotalsProgress",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("position", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.RunPython(set_positions, migrations.RunPython.noop),
    ]
