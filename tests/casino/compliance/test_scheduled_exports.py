"""Scheduled exports, in a folder and on an S3-compatible server, and `casino verify` over their series."""

import json
import multiprocessing
import os
import shutil
import signal
from datetime import date, datetime, timedelta
from itertools import pairwise
from unittest import mock
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.db import connections

from casino.compliance.export import job, schedule, store
from casino.compliance.models import Export, ExportPart
from casino.core import export_store
from casino.core.alerts import open_alerts
from casino.core.periods import find_zone, start_of
from casino.journal import sequencer
from casino.journal.models import JournalRecord
from fairness import keys
from tests.casino.compliance import exporting
from tests.casino.compliance.exporting import run
from tests.casino.compliance.test_export_job import ask, described, verify_download
from tests.support.races import at_once
from tests.support.rounds import deal_round, finish_round, seated
from tests.support.s3 import CLIENT_ENVIRONMENT, S3


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with mock.patch.dict(os.environ, CLIENT_ENVIRONMENT), S3(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture
def folder(settings, tmp_path):
    """Daily exports by Berlin's days, to this folder."""
    settings.CASINO_EXPORT_SCHEDULE, settings.CASINO_TIME_ZONE = "daily", "Europe/Berlin"
    settings.CASINO_TOKEN_HOURS = 10**6
    settings.STORAGES = settings.STORAGES | export_store.configure(str(tmp_path / "store"))
    return tmp_path / "store"


def verify(*arguments):
    return run("verify", *arguments, "--public-key", keys.private_key().public_key().public_bytes_raw().hex())


def refusal(*arguments):
    outcome = verify(*arguments)
    assert outcome.status == 1, outcome.text
    return outcome.text


def series():
    return list(Export.objects.exclude(number=None).order_by("number"))


def kill_a_worker_in_its_upload():
    def die(name, file):
        file.seek(0)
        storages["exports"].save(name, ContentFile(file.read(100)))
        os.kill(os.getpid(), signal.SIGKILL)

    connections.close_all()
    worker = multiprocessing.get_context("fork").Process(target=schedule.run_due)
    with mock.patch.object(store, "save", die):
        worker.start()
    worker.join()
    assert worker.exitcode == -signal.SIGKILL


def play_for_thirty_days(casino, clock):
    """The clocks go forward on day 19. Some days have no play, and some hands are open at midnight."""
    clock.to("2077-03-10T12:00:00+01:00")
    ada, bob = casino.register("ada"), casino.register("bob")
    bob.play()
    for day in range(1, 31):
        if day % 5 in (1, 2):
            ada.play()
        if day == 14:
            bob.play()
            bob.post("/exclusion", {"days": 1})
        if day == 21:
            (guest,) = seated(casino, "main-floor", 1)
            deal_round(clock, "main-floor", {guest: {"ante": 500}})
            finish_round(clock, "main-floor", [guest], guest)
        if day == 27:
            for player in (ada, bob):
                player.post("/seeds/rotate")
        midnight = start_of(date(2077, 3, 10) + timedelta(days=day), find_zone())
        clock.to((midnight - timedelta(seconds=30)).isoformat())
        if day % 5 == 1:
            overnight = ada.deal()
            clock.forward(31)
            ada.finish(overnight)
        clock.forward(hours=12)
        if day == 7:
            kill_a_worker_in_its_upload()
            schedule.run_due()
            assert series()[-1].status == "running"
            clock.forward(job.CLAIM.total_seconds() + 1)
        if day != 12:
            schedule.run_due()


def test_thirty_days_on_s3_verify_as_a_series_and_fail_without_one(
    casino, clock, folder, settings, s3, tmp_path
):
    settings.STORAGES = settings.STORAGES | s3.storages("daily")
    play_for_thirty_days(casino, clock)
    made, zips = series(), sorted((s3.copy_to(folder, "daily") / "scheduled").iterdir())

    assert [export.attempt for export in made] == [2 if number == 7 else 1 for number in range(1, 31)]
    assert [path.name[:17] for path in (zips[0], zips[-1])] == ["000001-2077-03-10", "000030-2077-04-08"]
    hours = [(later.until - export.until).total_seconds() / 3600 for export, later in pairwise(made)]
    assert (sorted(set(hours)), hours.count(23)) == ([23, 24], 1)
    lines = [line for path in zips for line in ZipFile(path).read("events.jsonl").splitlines()]
    assert lines == list(JournalRecord.objects.order_by("position").lines().values())[: len(lines)]
    for export, path in zip(made, zips, strict=True):
        for line in ZipFile(path).read("events.jsonl").splitlines():
            at = datetime.fromisoformat(json.loads(line)["at"])
            assert (export.since or at) <= at < export.until
    assert not ExportPart.objects.exists()
    assert not open_alerts().filter(kind="export").exists()

    whole = verify(folder, "--since", "2077-03-10", "--until", "2077-04-09")
    assert whole.status == 0, whole.text
    assert "series of 30 exports" in whole.text
    assert "20 hands: commitments" in whole.text
    # Any stretch verifies without what came before it, and so does each export alone.
    for start in range(1, 30, 5):
        stretch = verify(*reversed(zips[start:]), "--earlier", zips[start - 1])
        assert stretch.status == 0, stretch.text
        assert f"The history through position {made[start].after}" in stretch.text
    assert [verify(path).status for path in zips] == [0] * 30

    assert made[12].manifest["records"] == 0
    for missing in (1, 12, 28):
        assert f"Export {missing + 1} is missing" in refusal(*zips[:missing], *zips[missing + 1 :])
    assert "starts at 2077-03-11" in refusal(*zips[1:], "--since", "2077-03-10")
    assert "ends at 2077-04-08" in refusal(*zips[:-1], "--until", "2077-04-09")
    assert "Exports 3 to 4 are missing" in refusal(*zips[4:], "--earlier", zips[1])
    assert "are both export 5" in refusal(*zips, zips[4])

    # Replaced by someone who has the key, by an ordinary export of the same day, and by half of the file.
    others, forged = [*zips[:10], *zips[11:]], tmp_path / "forged"
    shutil.unpack_archive(zips[10], forged)
    assert verify(*others, forged).status == 0
    exporting.sign_again(forged, made_at="2077-03-21T00:00:00.000000Z")
    assert "does not continue forged: one of the two was replaced" in refusal(*others, forged)
    plain = exporting.export(tmp_path / "plain", "--since", "2077-03-20", "--until", "2077-03-21")
    assert "plain: It is not a scheduled export" in refusal(*others, plain)
    zips[10].write_bytes(zips[10].read_bytes()[:500])
    assert f"{zips[10].name} cannot be read" in refusal(folder)


def unpack_two_days(casino, clock, folder, tmp_path):
    clock.to("2077-05-01T12:00:00Z")
    player = casino.register()
    for _ in range(2):
        player.play()
        clock.forward(days=1)
        schedule.run_due()
    paths = sorted((folder / "scheduled").iterdir())
    shutil.unpack_archive(paths[1], tmp_path / "second")
    return paths[0], tmp_path / "second"


def test_a_record_that_the_signer_left_out_or_changed_is_found(casino, clock, folder, tmp_path):
    _, second = unpack_two_days(casino, clock, folder, tmp_path)
    lines = exporting.read_lines(second)
    for forged, message in (
        (lines[1:], "should be here"),
        ([*lines[:2], *lines[3:]], "should be here"),
        (lines[:-1], "is cut off"),
        ([line.replace(b'"ante":1000', b'"ante":100') for line in lines], "it was changed"),
    ):
        exporting.write_lines(second, forged)
        exporting.sign_again(second)
        assert message in refusal(second)


def test_a_series_may_be_cut_at_any_record(casino, clock, folder):
    exporting.play_every_game(casino, clock)
    head = sequencer.drain()
    hands = verify(exporting.export(folder / "whole", "--through", head)).text.splitlines()[4]
    assert "hands: commitments" in hands
    for number, after in enumerate(range(0, head, 17), 1):
        ends = {"after": after, "through": min(after + 17, head)}
        midnight = datetime.fromisoformat("2077-01-01T00:00:00Z")
        Export.objects.create(format="jsonl", number=number, since=midnight, until=midnight, **ends)
    job.run_pending()
    zips = sorted((folder / "scheduled").iterdir())
    assert hands in verify(*zips).text
    for paths in (*([path] for path in zips), *(zips[start:] for start in range(1, len(zips), 12))):
        outcome = verify(*paths)
        assert outcome.status == 0, outcome.text


def test_months_are_caught_up_once_by_workers_at_once(casino, clock, folder, settings):
    settings.CASINO_EXPORT_SCHEDULE, settings.CASINO_TIME_ZONE = "monthly", "Asia/Kolkata"
    clock.to("2077-11-30T23:59:00+05:30")
    schedule.run_due()
    casino.register().play()
    clock.to("2078-03-01T00:00:30+05:30")
    at_once(*[schedule.run_due] * 3)
    schedule.run_due()
    ends = [export.manifest["series"]["until"] for export in series()]
    assert ends == [f"{month}-01T00:00:00+05:30" for month in ("2077-11", "2077-12", "2078-01", "2078-02")]

    settings.CASINO_EXPORT_SCHEDULE, settings.CASINO_TIME_ZONE = "daily", "UTC"
    clock.forward(days=8)
    schedule.run_due()
    assert len(series()) == 4 + schedule.MOST_AT_ONCE
    schedule.run_due()
    job.expire()
    assert {export.status for export in series()} == {"done"}
    assert verify(folder, "--until", "2078-03-08").status == 0


def test_a_failure_raises_an_alert_and_the_series_goes_on_afterwards(casino, clock, folder, settings, s3):
    settings.STORAGES = settings.STORAGES | s3.storages("refused", secret_key="a wrong secret")
    casino.register().play()
    for _ in range(2):
        clock.forward(days=1, hours=2)
        schedule.run_due()
    (alert,) = open_alerts()
    assert (alert.kind, alert.subject, alert.times_seen) == ("export", "scheduled export 1", 2)
    assert "SignatureDoesNotMatch" in alert.detail
    assert [export.status for export in series()] == ["failed"]

    settings.STORAGES = settings.STORAGES | s3.storages("refused")
    clock.forward(schedule.RETRY_AFTER.total_seconds())
    schedule.run_due()
    assert len(series()) >= 2
    assert verify(s3.copy_to(folder, "refused")).status == 0


@pytest.mark.parametrize("on_s3", [False, True])
def test_a_requested_zip_goes_to_the_store_and_expires(
    casino, clock, folder, settings, request, tmp_path, on_s3
):
    if on_s3:
        settings.STORAGES = settings.STORAGES | request.getfixturevalue("s3").storages("asked")
    casino.register().play()
    kept, lost = ask(casino.operator), ask(casino.operator)
    job.run_pending()
    name = f"requested/{verify_download(casino.operator, kept, tmp_path)['id']}.zip"
    assert storages["exports"].exists(name)
    assert not ExportPart.objects.exists()

    storages["exports"].delete(f"requested/{described(casino.operator, lost)['id']}.zip")
    assert casino.operator.refused("GET", f"{lost}/download") == (409, "not_ready")
    clock.forward(days=8)
    job.expire()
    assert described(casino.operator, kept)["status"] == "expired"
    assert not storages["exports"].exists(name)
