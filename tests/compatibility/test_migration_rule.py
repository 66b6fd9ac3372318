import pytest
from django.db import migrations, models
from django.db.migrations.loader import MigrationLoader

from tests.compatibility.migration_rule import breaches

NOTE = models.TextField(null=True)
POSITIVE = models.CheckConstraint(name="positive", condition=models.Q(failures__gte=0))
NEW_TABLE = migrations.CreateModel("Note", [("failures", models.IntegerField(primary_key=True))])


def breaches_with(*operations, name="9000_next", **attributes):
    graph = MigrationLoader(None).graph
    before, (last,), key = set(breaches(graph)), graph.leaf_nodes("monitoring"), ("monitoring", name)
    kind = type("Migration", (migrations.Migration,), {"operations": operations, **attributes})
    graph.add_node(key, kind(name, "monitoring"))
    graph.add_dependency(None, key, last)
    return set(breaches(graph)) - before


def test_every_migration_keeps_the_rule():
    assert list(breaches(MigrationLoader(None).graph)) == []


@pytest.mark.parametrize(
    "operation",
    [
        migrations.AddField("JobStatus", "note", models.TextField(default="")),
        migrations.AddField("JobStatus", "note", models.TextField(db_default="", unique=True)),
        migrations.AlterField("JobStatus", "succeeded_at", models.DateTimeField()),
        migrations.AlterField("JobStatus", "failures", models.BigIntegerField(null=True)),
        migrations.AlterField("JobStatus", "name", models.CharField(primary_key=True, max_length=65)),
        migrations.RemoveField("JobStatus", "failures"),
        migrations.RenameField("JobStatus", "failures", "errors"),
        migrations.DeleteModel("JobStatus"),
        migrations.AlterModelTable("JobStatus", "jobs"),
        migrations.AddConstraint("JobStatus", POSITIVE),
        migrations.RunPython(migrations.RunPython.noop),
        migrations.SeparateDatabaseAndState([migrations.RunSQL("DROP TABLE monitoring_jobstatus")]),
    ],
    ids=lambda operation: type(operation).__name__,
)
def test_a_breach_is_named_unless_it_is_declared(operation):
    assert breaches_with(operation) == {f"monitoring.9000_next: {operation.describe()}"}
    assert not breaches_with(operation, name="9000_needs_stop")
    assert not breaches_with(operation, safe_because="The last release does not use it.")


def test_additions_keep_the_rule():
    assert not breaches_with(
        migrations.AddField("JobStatus", "note", NOTE),
        migrations.AddField("JobStatus", "runs", models.IntegerField(db_default=0)),
        migrations.AlterField("JobStatus", "failures", models.BigIntegerField(default=1, help_text="Runs.")),
        migrations.AddIndex("JobStatus", models.Index(name="by_failures", fields=["failures"])),
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.RemoveField("JobStatus", "succeeded_at")]
        ),
        NEW_TABLE,
        migrations.AddConstraint("Note", POSITIVE),
    )
