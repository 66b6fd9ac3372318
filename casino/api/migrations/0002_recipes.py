from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="rememberedanswer",
            name="recipe",
            field=models.TextField(null=True),
        ),
    ]
