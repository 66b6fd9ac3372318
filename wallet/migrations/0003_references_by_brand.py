from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("wallet", "0002_remote_wallets"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="transfer",
            name="reference_is_used_once",
        ),
        migrations.AddField(
            model_name="transfer",
            name="brand",
            field=models.CharField(
                db_default="",
                default="",
                help_text="Whose reference it is; empty for the default brand.",
                max_length=64,
            ),
        ),
        migrations.AddConstraint(
            model_name="transfer",
            constraint=models.UniqueConstraint(
                condition=models.Q(("reference__isnull", False)),
                fields=("reference", "brand"),
                name="reference_is_used_once",
            ),
        ),
    ]
