from typing import Any

from django.db import migrations, models


def leave_quarters_for_later(apps: Any, schema_editor: Any) -> None:
    """The daily totals stay as they are. The periodic job adds their hands to the quarters."""
    apps.get_model("compliance", "TotalsProgress").objects.update(quarters_after=models.F("position"))


class Migration(migrations.Migration):
    dependencies = [
        ("compliance", "0005_password_changed"),
    ]

    operations = [
        migrations.CreateModel(
            name="QuarterReturn",
            fields=[
                ("day", models.DateField()),
                ("table", models.CharField(max_length=64)),
                ("ruleset", models.CharField(max_length=64)),
                ("currency", models.CharField(max_length=8)),
                (
                    "bet",
                    models.CharField(help_text="main, blind_spot or the name of a side bet", max_length=32),
                ),
                ("hands", models.BigIntegerField()),
                ("wagered", models.BigIntegerField()),
                ("returned", models.BigIntegerField()),
                (
                    "cut",
                    models.BigIntegerField(
                        help_text="How much more would have been returned with no cap or short bank."
                    ),
                ),
                ("base", models.BigIntegerField()),
                ("base_squares", models.TextField(help_text="In digits, since it outgrows 64 bits.")),
                ("largest_base", models.BigIntegerField()),
                ("quarter", models.SmallIntegerField(help_text="Of an hour, in the UTC day: from 0 to 95.")),
                ("brand", models.CharField(max_length=64)),
                ("is_share", models.BooleanField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "day",
                        "quarter",
                        "table",
                        "ruleset",
                        "currency",
                        "brand",
                        "is_share",
                        "bet",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="QuarterTotal",
            fields=[
                ("day", models.DateField()),
                ("table", models.CharField(max_length=64)),
                ("ruleset", models.CharField(max_length=64)),
                ("currency", models.CharField(max_length=8)),
                ("hands", models.BigIntegerField(help_text="Settled ones.")),
                (
                    "wagered",
                    models.BigIntegerField(help_text="On the spots of settled hands, without banks."),
                ),
                ("returned", models.BigIntegerField()),
                ("rake", models.BigIntegerField()),
                (
                    "revenue",
                    models.BigIntegerField(help_text="What the house won: the rake, where a player banks."),
                ),
                ("voids", models.BigIntegerField()),
                ("voided", models.BigIntegerField(help_text="Stakes that voids gave back.")),
                ("open_stakes", models.BigIntegerField()),
                ("quarter", models.SmallIntegerField(help_text="Of an hour, in the UTC day: from 0 to 95.")),
                ("brand", models.CharField(max_length=64)),
                ("is_share", models.BooleanField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "day",
                        "quarter",
                        "table",
                        "ruleset",
                        "currency",
                        "brand",
                        "is_share",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "open_hands",
                    models.BigIntegerField(help_text="Open when this quarter ended, and over since."),
                ),
                (
                    "from_other_brands",
                    models.BigIntegerField(
                        help_text="What a share's players won from other brands' players."
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="export",
            name="after",
            field=models.BigIntegerField(
                help_text="The last position of the scheduled export before it.", null=True
            ),
        ),
        migrations.AddField(
            model_name="export",
            name="brand",
            field=models.CharField(max_length=64, null=True),
        ),
        migrations.AddField(
            model_name="export",
            name="file",
            field=models.CharField(
                help_text="The zip file's name in the store; null if it is in the database.",
                max_length=255,
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="export",
            name="number",
            field=models.IntegerField(
                help_text="A scheduled export's place in the series. Its positions choose its records, not its period.",
                null=True,
                unique=True,
            ),
        ),
        migrations.AddField(
            model_name="export",
            name="time_zone",
            field=models.CharField(help_text="In which its days were meant.", max_length=64, null=True),
        ),
        migrations.AddField(
            model_name="totalsprogress",
            name="quarters_after",
            field=models.BigIntegerField(
                db_default=0,
                default=0,
                help_text="The quarters lack the hands that ended at or before this position.",
            ),
        ),
        migrations.RunPython(leave_quarters_for_later, migrations.RunPython.noop),
    ]
