"""Makes the exports that were asked for through the API or the admin, and expires their files."""

import logging
import time
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Q

from casino.compliance.export import writer
from casino.compliance.models import Export, ExportPart
from casino.journal import sequencer
from games import timekeeping

logger = logging.getLogger(__name__)

CLAIM = timedelta(minutes=5)
KEPT_FOR = timedelta(days=7)
MAX_ATTEMPTS = 3
PART_BYTES = 1024 * 1024

_SECONDS_BETWEEN_RENEWALS = 30


class _TakenOver(Exception):
    """The claim ran out, and another worker has the export now."""


def run_pending() -> None:
    while export := _claim_next():
        attempt = _Attempt(export)
        try:
            attempt.run()
        except _TakenOver:
            continue
        except (OperationalError, InterfaceError):
            # The claim runs out, and the export is tried again once the database is back.
            raise
        except Exception as error:
            logger.exception("Export %s failed", export.id)
            cause = error.strerror if isinstance(error, OSError) else None
            attempt.fail(cause or "An unexpected error, which is in the server's log")


def expire() -> None:
    """Files go after a week. The manifest stays, and the same records can be exported again."""
    old = Export.objects.filter(status=Export.Status.DONE, finished_at__lt=timekeeping.now() - KEPT_FOR)
    old.update(status=Export.Status.EXPIRED)
    for export in Export.objects.filter(
        status__in=(Export.Status.EXPIRED, Export.Status.FAILED), id__in=ExportPart.objects.values("export")
    ):
        export.parts.all().delete()


def _claim_next() -> Export | None:
    now = timekeeping.now()
    free = Export.objects.filter(
        Q(status=Export.Status.QUEUED) | Q(status=Export.Status.RUNNING, claimed_until__lt=now)
    )
    for export in free.order_by("id")[:10]:
        unchanged = free.filter(id=export.id, attempt=export.attempt)
        export.attempt += 1
        if unchanged.update(status=Export.Status.RUNNING, attempt=export.attempt, claimed_until=now + CLAIM):
            return export
    return None


class _Attempt:
    """Every write goes with an update of the export's row, which fails once another attempt has begun."""

    def __init__(self, export: Export) -> None:
        self.export = export
        self.row = Export.objects.filter(id=export.id, attempt=export.attempt, status=Export.Status.RUNNING)
        self.renewed = time.monotonic()

    def run(self) -> None:
        if self.export.attempt > MAX_ATTEMPTS:
            self.fail(f"It was interrupted {MAX_ATTEMPTS} times")
            return
        through = sequencer.drain() if self.export.through is None else self.export.through
        with transaction.atomic():
            self._update(through=through)
            self.export.parts.all().delete()
        with TemporaryFile() as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                manifest = writer.write(
                    self.export, through, lambda name: archive.open(name, "w", force_zip64=True), self._renew
                )
            size = file.tell()
            self._store(file)
        self._update(status=Export.Status.DONE, finished_at=timekeeping.now(), size=size, manifest=manifest)

    def fail(self, cause: str) -> None:
        self.row.update(status=Export.Status.FAILED, finished_at=timekeeping.now(), error=f"{cause}.")

    def _store(self, file: IO[bytes]) -> None:
        file.seek(0)
        for number, content in enumerate(iter(lambda: file.read(PART_BYTES), b"")):
            with transaction.atomic():
                self._update()
                ExportPart.objects.create(export=self.export, number=number, content=content)

    def _renew(self, position: int, through: int) -> None:
        if time.monotonic() - self.renewed > _SECONDS_BETWEEN_RENEWALS:
            self._update()

    def _update(self, **changes: Any) -> None:
        self.renewed = time.monotonic()
        if not self.row.update(claimed_until=timekeeping.now() + CLAIM, **changes):
            raise _TakenOver
