from django.db import migrations, models

import games.timekeeping


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0002_brands"),
    ]

    # Only a default in Python changes, for which SQLite would copy the whole table.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="apikey",
                    name="created_at",
                    field=models.DateTimeField(default=games.timekeeping.now),
                ),
                migrations.AlterField(
                    model_name="user",
                    name="created_at",
                    field=models.DateTimeField(),
                ),
            ]
        )
    ]
