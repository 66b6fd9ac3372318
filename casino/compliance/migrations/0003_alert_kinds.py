from django.db import migrations, models

import casino.core.models


class Migration(migrations.Migration):
    dependencies = [
        ("compliance", "0002_follow_the_journal"),
    ]

    operations = [
        migrations.AlterField(
            model_name="alert",
            name="kind",
            field=models.CharField(choices=casino.core.models.alert_kinds, max_length=16),
        ),
    ]
