"""The rule in docs/compatibility.md: the code from before a migration must be able to run beside it."""

from django.db import connection, migrations

from casino.core.db.schema import NEEDS_STOP

_HARMLESS = (
    migrations.AddIndex,
    migrations.AlterModelManagers,
    migrations.AlterModelOptions,
    migrations.CreateModel,
    migrations.RemoveIndex,
    migrations.RenameIndex,
)


def breaches(graph):
    """Yield what breaks the rule, in the migrations that no `_needs_stop` migration covers."""
    stops = [key for key in graph.nodes if key[1].endswith(NEEDS_STOP)]
    covered = {key for stop in stops for key in graph.forwards_plan(stop)}
    for key in sorted(graph.nodes.keys() - covered):
        migration = graph.nodes[key]
        if type(migration).__module__.startswith("django.") or getattr(migration, "safe_because", ""):
            continue
        state = graph.make_state(key, at_end=False)
        new_models = set()
        for operation in migration.operations:
            if isinstance(operation, migrations.CreateModel):
                new_models.add(operation.name_lower)
            is_new = getattr(operation, "model_name_lower", None) in new_models
            if not is_new and not _is_safe(operation, key[0], state):
                yield f"{'.'.join(key)}: {operation.describe()}"
            operation.state_forwards(key[0], state)


def _is_safe(operation, app, state):
    match operation:
        case migrations.SeparateDatabaseAndState():
            return all(_is_safe(each, app, state) for each in operation.database_operations)
        case migrations.AddField(field=field):
            return field.many_to_many or field.null or (field.has_db_default() and not field.unique)
        case migrations.AlterField(field=new):
            old = state.models[app, operation.model_name_lower].fields[operation.name]
            return (
                _stored_as(old) == _stored_as(new)
                and (old.null, old.unique) == (new.null, new.unique)
                and old.has_db_default() <= new.has_db_default()
            )
    return isinstance(operation, _HARMLESS)


def _stored_as(field):
    """Even a longer column counts as another: a statement that was prepared before it would fail."""
    kind = field.remote_field.model if field.is_relation else field.db_type(connection)
    return field.get_internal_type(), str(kind).lower(), field.db_column
