from django.db import migrations


class Migration(migrations.Migration):
    """The first release cannot run beside these migrations, or beside this release."""

    dependencies = [
        ("compliance", "0007_packed_lines"),
        ("core", "0001_currencies"),
        ("games", "0003_history_filters"),
        ("monitoring", "0002_job_status"),
        ("players", "0002_brands"),
        ("wallet", "0003_references_by_brand"),
    ]
