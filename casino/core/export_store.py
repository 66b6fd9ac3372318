"""The options of Django's `exports` storage: a folder, or a bucket of an S3-compatible server."""

from pathlib import Path
from typing import Any

ALIAS = "exports"


def configure(
    address: str, *, endpoint: str = "", region: str = "", access_key: str = "", secret_key: str = ""
) -> dict[str, Any]:
    """Return the entries for `STORAGES`: none without an address."""
    if not address:
        return {}
    if not address.lower().startswith("s3://"):
        folder = {
            "location": Path(address).expanduser().resolve(),
            "allow_overwrite": True,
            "file_permissions_mode": 0o640,
            "directory_permissions_mode": 0o750,
        }
        return {ALIAS: {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": folder}}

    # It is slow to import, and only a bucket needs it.
    from botocore.config import Config

    bucket, _, prefix = address[len("s3://") :].partition("/")
    options = {
        "bucket_name": bucket,
        "location": prefix.strip("/"),
        "endpoint_url": endpoint or None,
        "region_name": region or None,
        "access_key": access_key or None,
        "secret_key": secret_key or None,
        # A larger download waits in a temporary file.
        "max_memory_size": 8 * 1024 * 1024,
        "client_config": Config(
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 2},
            # Not every S3-compatible server knows Amazon's newer checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        ),
    }
    return {ALIAS: {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}}
