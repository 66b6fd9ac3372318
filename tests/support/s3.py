"""A throwaway MinIO, which is an S3-compatible server, with one bucket."""

import os
import secrets

import boto3
import httpx

from casino.core import export_store
from tests.support.children import Child, wait_until
from tests.support.programs import free_port, require

BUCKET = "records"
# With these, boto3 reads nothing of the user's and asks no one else for credentials.
CLIENT_ENVIRONMENT = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "no_proxy": "127.0.0.1",
}


class S3(Child):
    def __init__(self, folder):
        program = require("minio", install="micromamba install -c conda-forge minio-server")
        address = f"127.0.0.1:{free_port()}"
        self.url, self.access_key, self.secret_key = f"http://{address}", "casino", secrets.token_hex(16)
        settings = {
            "HOME": str(folder),
            "MINIO_ROOT_USER": self.access_key,
            "MINIO_ROOT_PASSWORD": self.secret_key,
            **dict.fromkeys(("MINIO_BROWSER", "MINIO_CALLHOME_ENABLE", "MINIO_UPDATE"), "off"),
        }
        super().__init__(
            "minio", [program, "server", "--quiet", "--address", address, "data"], folder, settings
        )

    def wait_until_ready(self):
        wait_until(self._answers, explain=lambda: self.log)
        self.bucket = boto3.resource(
            "s3",
            endpoint_url=self.url,
            region_name="us-east-1",
            aws_access_key_id=self.access_key,
            aws_secret_access_key=self.secret_key,
        ).create_bucket(Bucket=BUCKET)
        return self

    def storages(self, prefix, **changes):
        """Django's `STORAGES` for a part of the bucket."""
        options = {"access_key": self.access_key, "secret_key": self.secret_key, **changes}
        return export_store.configure(
            f"s3://{BUCKET}/{prefix}", endpoint=self.url, region="us-east-1", **options
        )

    def copy_to(self, folder, prefix):
        """Fetch the objects under a prefix, as a regulator would."""
        for found in self.bucket.objects.filter(Prefix=f"{prefix}/"):
            path = folder / found.key.removeprefix(f"{prefix}/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(found.get()["Body"].read())
        return folder

    def _answers(self):
        assert self.running, self.log
        try:
            return httpx.get(f"{self.url}/minio/health/cluster", trust_env=False).is_success
        except httpx.TransportError:
            return False
