"""pgBackRest on one folder of an archive. No message from here quotes a credential.

An Application's archive is <prefix>/<namespace>/<name>/, with one folder for each initdb, restore and passphrase. Were
a restored database to write to its source's folder, a later restore there would silently give the wrong rows.
"""

import hashlib
import json
import os
import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

ADMIN = Path(os.environ.get("ADMIN_PATH", "/etc/berth/admin"))
STANZA = "db"
CATALOG = "berth.json"
# pgBackRest repeats a failed request for this long. Where packets are dropped, its layers of retries multiply that.
BRIEF_SECONDS = 5
BRIEFLY = f"--io-timeout={BRIEF_SECONDS}"
LONGEST_BRIEF_SECONDS = 12

CAUSES = [
    ("InvalidAccessKeyId|SignatureDoesNotMatch|InvalidToken|ExpiredToken", "ArchiveCredentialsRefused",
     "{endpoint} refuses the credentials. Check the Secret of credentialsSecretRef."),
    ("NoSuchBucket", "ArchiveBucketMissing", "{endpoint} has no bucket {bucket}. Create it, or correct url."),
    ("AuthorizationHeaderMalformed|PermanentRedirect|failed with 301", "ArchiveFailed",
     "The bucket {bucket} is not in the region {region}. Correct region."),
    ("failed with 40[13]", "ArchiveCredentialsRefused",
     "{endpoint} denies access to the bucket {bucket}. Berth must be able to list, read, write and delete."),
    ("unable to verify certificate|unable to find hostname|CA certificate location", "ArchiveCertificateInvalid",
     "The certificate of {endpoint} is not trusted, or is for another host. Check endpoint and caSecretRef."),
    ("wrong version number|packet length too long|record layer failure", "ArchiveFailed",
     "{endpoint} doesn't speak TLS, which pgBackRest needs."),
    ("role to retrieve temporary credentials", "ArchiveCredentialsRefused",
     "The pod has no cloud identity. Set credentialsSecretRef, or pod.serviceAccountAnnotations."),
    ("unable to get address|unable to connect|timeout after|unexpected eof|TLS (syscall )?error|failed with 5",
     "ArchiveUnreachable", "{endpoint} doesn't answer."),
    ("No space left on device", "DiskFull", "The volume is full. Raise disksize."),
]  # fmt: skip


class ArchiveError(Exception):
    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


def read_orders() -> dict:
    """What the operator asks for, as recovery/orders.ts writes it."""
    path = ADMIN / "recovery.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def system_identifier(data: Path) -> str:
    with (data / "global/pg_control").open("rb") as control:
        return str(int.from_bytes(control.read(8), "little"))


def own_folder(location: dict) -> str:
    """For a member's data."""
    name = f"{os.environ.get('GENERATION', 'first')}-{system_identifier(Path(os.environ['PGDATA']))}"
    return Repository(location).folder_for(name)


class Repository:
    def __init__(self, location: dict, folder: str = "") -> None:
        self.location, self.folder = location, folder

    def folder_for(self, name: str) -> str:
        """pgBackRest can't change a folder's passphrase, so each passphrase has its own folder."""
        passphrase = self.location.get("passphrase")
        if not passphrase:
            return name
        return f"{name}.{hashlib.pbkdf2_hmac('sha256', passphrase.encode(), name.encode(), 10_000).hex()[:8]}"

    def can_decrypt(self, folder: str) -> bool:
        return self.folder_for(folder.partition(".")[0]) == folder

    def environment(self, is_encrypted: bool = True) -> "dict[str, str]":
        location, endpoint = self.location, urlsplit(self.location["endpoint"])
        passphrase = is_encrypted and location.get("passphrase")
        identity = "web-id" if "AWS_WEB_IDENTITY_TOKEN_FILE" in os.environ else "auto"
        options = {
            "LOG_LEVEL_FILE": "off",
            "LOG_LEVEL_CONSOLE": "off",
            "LOG_LEVEL_STDERR": "error",
            "REPO1_TYPE": "s3",
            "REPO1_PATH": f"{location['path']}/{self.folder}".rstrip("/"),
            "REPO1_S3_BUCKET": location["bucket"],
            "REPO1_S3_REGION": location["region"],
            "REPO1_S3_ENDPOINT": endpoint.hostname,
            "REPO1_STORAGE_PORT": str(endpoint.port or 443),
            "REPO1_S3_URI_STYLE": location["uriStyle"],
            "REPO1_STORAGE_CA_FILE": location.get("caFile") and str(ADMIN / location["caFile"]),
            "REPO1_S3_KEY_TYPE": "shared" if "keyId" in location else identity,
            "REPO1_S3_KEY": location.get("keyId"),
            "REPO1_S3_KEY_SECRET": location.get("secretKey"),
            "REPO1_S3_TOKEN": location.get("sessionToken"),
            "REPO1_CIPHER_TYPE": passphrase and "aes-256-cbc",
            "REPO1_CIPHER_PASS": passphrase,
            "COMPRESS_TYPE": "zst",
            "PG1_SOCKET_PATH": os.environ.get("PGHOST"),
            "PG1_PATH": os.environ.get("PGDATA"),
            "PG1_USER": "postgres",
        }
        return {**os.environ, **{f"PGBACKREST_{name}": value for name, value in options.items() if value}}

    def start(self, *arguments: str, is_encrypted: bool = True, **streams: object) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen(["pgbackrest", *arguments], env=self.environment(is_encrypted), **streams)
        except FileNotFoundError:
            message = "The database's image has no pgBackRest. Remove database.spec.image, or name one that has it."
            raise ArchiveError("ArchiveFailed", message) from None

    def explain(self, output: bytes) -> ArchiveError:
        text = output.decode(errors="replace")
        for pattern, reason, message in CAUSES:
            if re.search(pattern, text):
                return ArchiveError(reason, message.format(**self.location))
        line = re.sub(r"^.*?ERROR: (\[\d+\]: )?", "", text.strip().partition("\n")[0])
        for secret in filter(None, map(self.location.get, ("keyId", "secretKey", "sessionToken", "passphrase"))):
            line = line.replace(secret, "***")
        return ArchiveError("ArchiveFailed", f"pgBackRest failed: {line[:300] or 'it was killed'}.")

    def run(self, *arguments: str, stdin: bytes = b"", is_encrypted: bool = True, accepted: tuple = (0,)) -> bytes:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.start(*arguments, is_encrypted=is_encrypted, **pipes)
        try:
            output, errors = process.communicate(stdin, LONGEST_BRIEF_SECONDS if BRIEFLY in arguments else None)
        except subprocess.TimeoutExpired:
            process.kill()
            process.communicate()
            raise self.explain(b"timeout after") from None
        if process.returncode not in accepted:
            raise self.explain(errors)
        return output

    def on_stanza(self, command: str, *arguments: str) -> bytes:
        return self.run(command, f"--stanza={STANZA}", *arguments)

    def on_file(self, command: str, *arguments: str, **more: object) -> bytes:
        return self.run(command, BRIEFLY, *arguments, is_encrypted=False, **more)

    def files(self, *path: str) -> "list[str]":
        return self.on_file("repo-ls", *path).decode().split()

    def backups(self) -> "list[dict]":
        """Oldest first."""
        (stanza,) = json.loads(self.on_stanza("info", "--output=json", BRIEFLY))
        # `info` succeeds also when it can't read the archive. 2 means that there is no backup.
        if stanza["status"]["code"] not in (0, 2):
            raise self.explain(stanza["repo"][0]["status"]["message"].encode())
        return stanza["backup"]

    def read_catalog(self) -> "dict | None":
        text = self.on_file("repo-get", "--ignore-missing", CATALOG, accepted=(0, 1))
        return json.loads(text) if text else None

    def write_catalog(self, catalog: dict) -> None:
        self.on_file("repo-put", CATALOG, stdin=json.dumps(catalog).encode())

    def catalogs(self) -> "dict[str, dict]":
        """Of every folder of this Application."""
        folders = Repository(self.location).files()
        found = {folder: Repository(self.location, folder).read_catalog() for folder in folders}
        return {folder: catalog for folder, catalog in found.items() if catalog}
