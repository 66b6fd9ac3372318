import re

from django.db import migrations, models
from django.db.migrations.state import StateApps


def keep_hundredths(apps: StateApps, schema_editor: object) -> None:
    """Release 1 counted every currency in hundredths, so those in use keep two decimals."""
    codes = set(apps.get_model("wallet", "Account").objects.values_list("currency", flat=True).distinct())
    for config in apps.get_model("games", "TableSummary").objects.values_list("config", flat=True):
        # Not parsed as JSON, so that a damaged row cannot stop the upgrade.
        codes.update(re.findall(r'"currency":\s*"([A-Z]{3,8})"', config))
    for code in sorted(codes):
        apps.get_model("core", "Currency").objects.create(code=code, exponent=2, set_by_environment=True)


class Migration(migrations.Migration):
    initial = True

    dependencies = [("games", "0001_initial"), ("wallet", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Currency",
            fields=[
                ("code", models.CharField(max_length=8, primary_key=True, serialize=False)),
                ("exponent", models.PositiveSmallIntegerField(verbose_name="decimals")),
                ("scale", models.BigIntegerField(default=1)),
                ("large_win", models.BigIntegerField(default=100000)),
                ("set_by_environment", models.BooleanField(default=False)),
            ],
            options={"verbose_name_plural": "currencies"},
        ),
        migrations.RunPython(keep_hundredths, migrations.RunPython.noop),
    ]
