"""A copy of the product that stands for its next release."""

import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]
# By app: a model that every command uses, which gains a column.
MODELS = {"games": "event", "wallet": "account"}

_MIGRATION = """from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [{last!r}]
    operations = [migrations.AddField({model!r}, {name!r}, models.IntegerField(db_default=0))]
"""


def copy_source(folder):
    """Put the folder in PYTHONPATH to run the copy."""
    for package in ("casino", "fairness", "games", "wallet"):
        shutil.copytree(ROOT / package, folder / package)
    return folder


def make(folder):
    """Each call adds migrations to the same copy."""
    if not folder.exists():
        copy_source(folder)
    for app, model in MODELS.items():
        migrations = folder / app / "migrations"
        names = sorted(path.stem for path in migrations.glob("[!_]*.py"))
        name = f"later_{len(names):04}"
        (migrations / f"{name}.py").write_text(
            _MIGRATION.format(last=(app, names[-1]), model=model, name=name)
        )
    return folder
