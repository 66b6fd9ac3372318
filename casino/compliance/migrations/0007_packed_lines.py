from django.db import migrations

import casino.journal.fields


class Migration(migrations.Migration):
    dependencies = [
        ("compliance", "0006_quarters_and_series"),
    ]

    operations = [
        migrations.AlterField(
            model_name="journalrecord",
            name="line",
            field=casino.journal.fields.PackedLineField(),
        ),
    ]
