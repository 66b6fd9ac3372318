from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("monitoring", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="JobStatus",
            fields=[
                ("name", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("succeeded_at", models.DateTimeField(null=True)),
                ("failures", models.BigIntegerField(default=0)),
                (
                    "lateness",
                    models.JSONField(default=dict, help_text="The tally of the clocks that it applied."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WriteProbe",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("padding", models.BinaryField()),
            ],
        ),
        migrations.DeleteModel(
            name="Sample",
        ),
    ]
