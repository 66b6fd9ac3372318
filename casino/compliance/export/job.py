"""Makes the exports that were queued, and expires the files of those made on request."""

import logging
import time
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Q

from casino.compliance.export import store, writer
from casino.compliance.models import Export, ExportPart
from casino.core.alerts import raise_alert
from casino.core.models import Alert
from casino.core.signals import export_ready
from casino.journal import sequencer
from games import timekeeping

logger = logging.getLogger(__name__)

CLAIM = timedelta(minutes=5)
KEPT_FOR = timedelta(days=7)
MAX_ATTEMPTS = 3
PART_BYTES = 1024 * 1024

_SECONDS_BETWEEN_RENEWALS = 30
# A claim cannot be renewed during an upload, so it is made long enough for one at this rate.
_SLOWEST_BYTES_A_SECOND = 500_000


class _TakenOver(Exception):
    """The claim ran out, and another worker has the export now."""


def run_pending() -> int:
    """Make the queued exports, and return how many were tried."""
    tried = 0
    while export := _claim_next():
        tried += 1
        attempt = _Attempt(export)
        try:
            attempt.run()
        except _TakenOver:
            continue
        except store.StoreFailed as failure:
            attempt.fail(str(failure))
        except (OperationalError, InterfaceError):
            # The claim runs out, and the export is tried again once the database is back.
            raise
        except Exception as error:
            logger.exception("Export %s failed", export.id)
            cause = error.strerror if isinstance(error, OSError) else None
            attempt.fail(cause or "An unexpected error, which is in the server's log")
    return tried


def expire() -> None:
    """Files go after a week. The manifest stays, and the same records can be exported again.

    A scheduled export's file is never deleted.
    """
    requested = Export.objects.filter(number=None)
    old = requested.filter(status=Export.Status.DONE, finished_at__lt=timekeeping.now() - KEPT_FOR)
    old.update(status=Export.Status.EXPIRED)
    over = requested.filter(status__in=(Export.Status.EXPIRED, Export.Status.FAILED))
    for export in over.filter(id__in=ExportPart.objects.values("export")):
        export.parts.all().delete()
    for name in over.filter(file__isnull=False).values_list("file", flat=True):
        try:
            store.delete(name or "")
        except store.StoreFailed as failure:
            raise_alert(Alert.Kind.EXPORT, "expired exports", f"Their files cannot be deleted. {failure}.")
            return
        over.filter(file=name).update(file=None)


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
            if store.is_set() or self.export.number:
                self._save_to_store(file, size)
            else:
                self._save_to_database(file)
        with transaction.atomic():
            self._update(
                status=Export.Status.DONE, finished_at=timekeeping.now(), size=size, manifest=manifest
            )
            export_ready.send(sender=Export, export=Export.objects.get(id=self.export.id))

    def fail(self, cause: str) -> None:
        with transaction.atomic():
            failed = self.row.update(
                status=Export.Status.FAILED, finished_at=timekeeping.now(), error=f"{cause}."
            )
            if failed and self.export.number:
                detail = f"{cause}. It will be tried again, and the later ones wait for it."
                raise_alert(Alert.Kind.EXPORT, f"scheduled export {self.export.number}", detail)

    def _save_to_store(self, file: IO[bytes], size: int) -> None:
        name = store.name_for(self.export)
        self._update(CLAIM + timedelta(seconds=size // _SLOWEST_BYTES_A_SECOND), file=name)
        store.save(name, file)

    def _save_to_database(self, file: IO[bytes]) -> None:
        self._update(file=None)
        file.seek(0)
        for number, content in enumerate(iter(lambda: file.read(PART_BYTES), b"")):
            with transaction.atomic():
                self._update()
                ExportPart.objects.create(export=self.export, number=number, content=content)

    def _renew(self, position: int, through: int) -> None:
        if time.monotonic() - self.renewed > _SECONDS_BETWEEN_RENEWALS:
            self._update()

    def _update(self, claim: timedelta = CLAIM, **changes: Any) -> None:
        self.renewed = time.monotonic()
        if not self.row.update(claimed_until=timekeeping.now() + claim, **changes):
            raise _TakenOver
