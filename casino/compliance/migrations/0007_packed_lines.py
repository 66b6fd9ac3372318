from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("compliance", "0006_quarters_and_series"),
    ]

    operations = [
        # The column keeps its name, so that no stored line is written again.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField(model_name="journalrecord", name="line"),
                migrations.AddField(
                    model_name="journalrecord",
                    name="plain_line",
                    field=models.TextField(db_column="line", default=""),
                ),
            ]
        ),
        migrations.AddField(
            model_name="journalrecord",
            name="packed_line",
            field=models.BinaryField(null=True),
        ),
        migrations.RemoveIndex(model_name="journalrecord", name="journal_by_fact"),
        migrations.AddIndex(
            model_name="journalrecord",
            index=models.Index(
                condition=models.Q(
                    ("kind", "commitment"),
                    ("kind", "protection"),
                    ("kind", "reveal"),
                    ("kind", "ruleset"),
                    ("kind", "staff_action"),
                    ("kind", "transfer"),
                    _connector="OR",
                ),
                fields=["kind", "key"],
                name="journal_by_key",
            ),
        ),
    ]
