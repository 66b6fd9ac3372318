from django.db import migrations, models

import games.timekeeping


class Migration(migrations.Migration):
    dependencies = [
        ("compliance", "0003_alert_kinds"),
    ]

    # Only a default in Python changes, for which SQLite would copy the whole table.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="export",
                    name="asked_at",
                    field=models.DateTimeField(default=games.timekeeping.now),
                ),
                migrations.AlterField(
                    model_name="playeractivity",
                    name="at",
                    field=models.DateTimeField(default=games.timekeeping.now),
                ),
                migrations.AlterField(
                    model_name="staffaction",
                    name="at",
                    field=models.DateTimeField(default=games.timekeeping.now),
                ),
            ]
        )
    ]
