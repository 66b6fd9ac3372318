"""What `casino verify` says of an export, or of a series, in which it found no fault."""

from collections.abc import Iterable, Iterator
from datetime import date

from casino.compliance.checker.faults import require
from casino.compliance.export.manifest import Manifest
from casino.compliance.verify.export import Report
from casino.compliance.verify.series import SeriesReport

_LIMITS_AND_CLOCKS = "Every bet was within its table's and its player's limits, and no timeout came early."


def describe_export(report: Report, earlier: Manifest | None, *, knows_key: bool) -> Iterator[str]:
    manifest, filters = report.manifest, report.manifest.filters
    records, unverified = _counted(manifest.records, "record"), []
    if filters.given:
        extent = f"{records}, as signed, read through position {manifest.chain.through}."
        given = ", ".join(f"{name} {value}" for name, value in filters if value is not None)
        unverified = [
            f"Completeness. The export is filtered ({given}), so it cannot show that nothing was left out."
        ]
    else:
        extent = f"{records}, in one chain without a gap, to the head {manifest.chain.head}."
    yield f"No fault found in export {manifest.id}."
    signed = [f"The manifest is signed with the key {manifest.public_key}."] if knows_key else []
    limits = [] if filters.given else [_LIMITS_AND_CLOCKS]
    yield from _listed("Verified", [*signed, extent, *_verified(report, manifest, earlier), *limits])
    yield from _listed("Not verified", _unverified(report, None if knows_key else manifest, unverified))


def describe_series(report: SeriesReport, earlier: Manifest | None, *, knows_key: bool) -> Iterator[str]:
    first, last = report.members[0].place, report.members[-1]
    yield f"No fault found in a series of {_counted(len(report.members), 'export')}."
    keys = " and ".join(dict.fromkeys(member.manifest.public_key for member in report.members))
    verified = [
        *([f"Each manifest is signed with the key {keys}."] if knows_key else []),
        f"Exports {first.number} to {last.place.number}, from {first.since or 'the start'} up to {last.place.until}."
        " None is missing or replaced between them.",
        f"{_counted(report.records, 'record')} after position {first.after}, in one chain without a gap,"
        f" to the head {last.manifest.chain.head}.",
    ]
    unverified = [f"Whether a later export exists. Next time, give export {last.place.number} as --earlier."]
    if first.after:
        unverified.append(
            f"The history through position {first.after}, and so the rules that need all of it:"
            " those of tables, holds and remote wallets, and the order of seeds."
        )
    limits = [] if first.after else [_LIMITS_AND_CLOCKS]
    yield from _listed("Verified", [*verified, *_verified(report, last.manifest, earlier), *limits])
    yield from _listed("Not verified", _unverified(report, None if knows_key else last.manifest, unverified))


def require_days(report: SeriesReport, since: date | None, until: date | None) -> None:
    """Raise `Fault` unless the series reaches from one local day up to another."""
    start, end = report.members[0].place.since, report.members[-1].place.until
    # A local time begins with its day, so the texts compare as the days do.
    if since and start:
        require(
            start[:10] <= str(since),
            f"The series starts at {start}: the exports from {since} on are missing.",
        )
    if until:
        require(end[:10] >= str(until), f"The series ends at {end}: the exports up to {until} are missing.")


def _verified(report: Report | SeriesReport, manifest: Manifest, earlier: Manifest | None) -> Iterator[str]:
    if earlier:
        yield f"The chain extends the earlier manifest's, which ends at position {earlier.chain.through}."
    yield f"{_counted(report.hands.get('verified', 0), 'hand')}: commitments, nonces, cards, decisions and payouts."
    yield "The ledger adds up, and matches the hands."
    whose = "Nobody placed a"
    if manifest.filters.player:
        whose = f"Player {manifest.filters.player} placed no"
    elif manifest.filters.brand:
        whose = f"No player of the brand {manifest.filters.brand} placed a"
    yield f"{whose} bet in these records while excluded or suspended."


def _unverified(
    report: Report | SeriesReport, unknown_signer: Manifest | None, more: list[str]
) -> Iterator[str]:
    if unknown_signer:
        yield f"The signer. Anyone could have made the key {unknown_signer.public_key}; give --public-key."
    if count := report.hands.get("unrevealed"):
        yield f"{_counted(count, 'hand')} whose seed is not revealed yet. The payouts fit the cards as stated."
    if report.lost_seeds:
        yield f"{_counted(report.lost_seeds, 'seed')} that the casino says it lost, and so will never reveal."
    if count := report.hands.get("open"):
        yield f"{_counted(count, 'hand')} still open at the last position."
    yield from more
    if report.other_files:
        yield f"Files that the manifest does not cover: {', '.join(report.other_files[:20])}."


def _listed(title: str, items: Iterable[str]) -> list[str]:
    lines = [f"  - {item}" for item in items]
    return [f"{title}:", *lines] if lines else []


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
