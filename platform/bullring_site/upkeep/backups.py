"""Backs up and restores a whole installation as one zip, tied to no kind of database or storage.

    manifest.json       the format, and the migrations that the rows are of
    tables/APP.MODEL    JSON Lines: the columns' names, then each row
    files/NAME          what the rows refer to

Rows are read and written through the models of those migrations, and migrated afterwards. So any
later release can restore them, as long as it keeps its migrations.
"""

import base64
import json
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

FORMAT = 1
_LEFT_OUT_APPS = ("auth", "contenttypes", "repeats", "reports", "sessions")
"""These apps' rows are made afresh. Without sessions, a backup needs no secret key."""
_BATCH = 1000

Migration = tuple[str, str]


class BackupError(Exception):
    """A backup or a restore cannot be done. The message names the cause and the fix."""


@dataclass
class Summary:
    """A summary says what a backup or a restore has copied."""

    rows: int = 0
    files: set[str] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)
    """These files were gone when their turn came. Their rows are stored as if pruned."""


def back_up(path: Path, *, allow_missing: bool = False) -> Summary:
    """Save the installation as of one moment, while the site runs on. Raises BackupError.

    The file appears whole or not at all.
    """
    if path.exists():
        raise BackupError(f"{path} exists already. Name a new file.")
    summary = Summary()
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".backup-") as draft:
        with (
            _snapshot(),
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            executor = MigrationExecutor(connection)
            applied = sorted(executor.recorder.applied_migrations())
            if not applied:
                raise BackupError("the database is empty. Check --data and DATABASE_URL.")
            archive.writestr("manifest.json", json.dumps({"format": FORMAT, "migrations": applied}))
            for model in _models(executor, applied):
                _dump_table(model, archive, summary)
        if not allow_missing:
            _check_were_deleted(summary.missing, _models(executor, applied))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)
    return summary


def restore(path: Path) -> Summary:
    """Load a backup into an empty installation. Raises BackupError.

    If it fails, the database is still empty.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            return _restore(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise BackupError(f"{path} is damaged, or is no backup of Bullring: {error}.") from None


def _restore(archive: zipfile.ZipFile) -> Summary:
    manifest = json.loads(archive.read("manifest.json"))
    if manifest["format"] != FORMAT:
        raise BackupError("a later release made this backup. Upgrade Bullring first.")
    wanted = [(app, name) for app, name in manifest["migrations"]]
    executor = MigrationExecutor(connection)
    summary = Summary()
    tables = _models(executor, wanted)
    _check_is_empty(executor)
    _migrate_to(wanted)
    for member in archive.namelist():
        if (name := member.removeprefix("files/")) != member:
            default_storage.delete(name)  # An earlier try may have left it.
            with archive.open(member) as content:
                default_storage.save(name, File(content))
            summary.files.add(name)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in tables:
            # `bullring migrate` leaves a token or two, even in an empty installation.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            summary.rows += _load_table(model, archive)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
    return summary


def _check_were_deleted(missing: set[str], tables: list[type[models.Model]]) -> None:
    """Raise BackupError if a row still names a missing file.

    Call it after the snapshot has ended: a file that was pruned meanwhile has left its row by then.
    """
    if not missing:
        return
    for model in tables:
        for column in model._meta.fields:
            if isinstance(column, models.FileField) and (
                lost := missing & set(model._base_manager.values_list(column.name, flat=True))
            ):
                raise BackupError(
                    f"{len(missing):,} stored files are missing, such as {min(lost)}, so nothing "
                    "was saved. Check --data and the S3 settings, or pass --allow-missing."
                )


@contextmanager
def _snapshot() -> Iterator[None]:
    """Open a transaction that sees one moment, and keeps no writer waiting."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _models(executor: MigrationExecutor, migrations: list[Migration]) -> list[type[models.Model]]:
    """Return the models to back up, as they are after these migrations."""
    if unknown := set(migrations) - executor.loader.graph.nodes.keys():
        raise BackupError(f"a later release made this data ({min(unknown)[1]}). Upgrade Bullring.")
    all_models = executor.loader.project_state(migrations).apps.get_models(
        include_auto_created=True
    )
    return [
        model
        for model in all_models
        if not model._meta.swapped and not _apps_of(model) & set(_LEFT_OUT_APPS)
    ]


def _apps_of(model: type[models.Model]) -> set[str]:
    """Return the labels of the model's own app and of the apps that it refers to."""
    related = (column.related_model for column in model._meta.fields)
    return {each._meta.app_label for each in (model, *related) if isinstance(each, type)}


def _migrate_to(wanted: list[Migration]) -> None:
    """Give an empty database the backup's tables, even if `bullring migrate` has gone further."""
    for backwards in True, False:
        executor = MigrationExecutor(connection)
        leaves = executor.loader.graph.leaf_nodes()
        in_order = [step for step, _ in executor.migration_plan(leaves, clean_start=True)]
        applied = set(executor.loader.applied_migrations)
        needed = applied - set(wanted) if backwards else set(wanted) - applied
        plan = [(step, backwards) for step in in_order if (step.app_label, step.name) in needed]
        executor.migrate(leaves, plan=plan[::-1] if backwards else plan)


def _check_is_empty(executor: MigrationExecutor) -> None:
    applied = sorted(executor.recorder.applied_migrations())
    if not applied:
        return
    tables = [each for each in _models(executor, applied) if each.__name__ in ("User", "League")]
    if any(model._base_manager.exists() for model in tables):
        raise BackupError(
            "this database is in use or set up already, and nothing in it was changed. "
            "Restore into a new --data folder, or an empty DATABASE_URL."
        )


def _dump_table(model: type[models.Model], archive: zipfile.ZipFile, summary: Summary) -> None:
    columns = model._meta.fields
    names = [column.attname for column in columns]
    file_columns = [
        index for index, column in enumerate(columns) if isinstance(column, models.FileField)
    ]
    # A zip takes one member at a time, and the files go in as their rows come up.
    with tempfile.TemporaryFile() as lines:
        lines.write(_json_line(names))
        for row in map(list, model._base_manager.order_by("pk").values_list(*names).iterator()):
            for index in file_columns:
                row[index] = row[index] and _copy_file(row[index], archive, summary)
            lines.write(_json_line(row))
            summary.rows += 1
        lines.seek(0)
        with archive.open(f"tables/{model._meta.label_lower}", "w", force_zip64=True) as member:
            shutil.copyfileobj(lines, member)


def _copy_file(name: str, archive: zipfile.ZipFile, summary: Summary) -> str:
    """Put a stored file in the archive, once. Return its name, or "" if it is missing."""
    if name not in summary.files:
        try:
            with default_storage.open(name) as file, archive.open(f"files/{name}", "w") as member:
                shutil.copyfileobj(file, member)
        except FileNotFoundError:
            summary.missing.add(name)
            return ""
        summary.files.add(name)
    return name


def _json_line(values: list[Any]) -> bytes:
    def plain(value: object) -> str:
        if isinstance(value, bytes | memoryview):
            return base64.b64encode(value).decode()
        return value.isoformat() if isinstance(value, datetime) else str(value)

    return json.dumps(values, default=plain, separators=(",", ":")).encode() + b"\n"


def _load_table(model: type[models.Model], archive: zipfile.ZipFile) -> int:
    columns = {column.attname: column for column in model._meta.fields}
    for column in columns.values():
        # These models are made for this call alone, and must keep the times that they are given.
        vars(column).update(auto_now=False, auto_now_add=False)
    with archive.open(f"tables/{model._meta.label_lower}") as member:
        rows = map(json.loads, member)
        count = 0
        names = next(rows)
        file_columns = [
            index for index, name in enumerate(names) if isinstance(columns[name], models.FileField)
        ]
        while batch := list(islice(rows, _BATCH)):
            for row in batch:
                for name in filter(None, (row[index] for index in file_columns)):
                    archive.getinfo(f"files/{name}")  # It raises KeyError if the file is absent.
            values = (zip(names, row, strict=True) for row in batch)
            model._base_manager.bulk_create(
                model(**{name: columns[name].to_python(value) for name, value in row})
                for row in values
            )
            count += len(batch)
    return count
