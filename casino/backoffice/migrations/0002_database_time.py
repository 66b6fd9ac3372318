from django.db import migrations, models

import games.timekeeping


class Migration(migrations.Migration):
    dependencies = [
        ("backoffice", "0001_initial"),
    ]

    # Only a default in Python changes, for which SQLite would copy the whole table.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="authenticator",
                    name="created_at",
                    field=models.DateTimeField(default=games.timekeeping.now),
                ),
            ]
        )
    ]
