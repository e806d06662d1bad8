"""Stands in for `pgbackrest repo-put FILE`, which newer versions lack: writes stdin to the archive, unencrypted.

It reads pgBackRest's variables, and words its errors as that does, so that they are explained in the same way.
"""

from __future__ import annotations

import base64
import hashlib
import hmac
import http.client
import json
import os
import re
import ssl
import sys
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

METADATA = "http://169.254.169.254/latest"
SECONDS = 5


class Failed(Exception):
    def __init__(self, message: str, *, may_pass: bool = False) -> None:
        super().__init__(message)
        self.may_pass = may_pass


class Keys(NamedTuple):
    id: str
    secret: str
    token: str


def option(name: str) -> str:
    return os.environ.get(f"PGBACKREST_REPO1_{name}", "")


def fetch(method: str, url: str, headers: dict[str, str], body: bytes | None = None) -> str:
    """No error quotes the URL's query or a header, which hold credentials."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=SECONDS)
    try:
        if parts.scheme == "https":
            context = ssl.create_default_context(cafile=option("STORAGE_CA_FILE") or None)
            # Since Python 3.13 the default refuses private CAs that pgBackRest accepts.
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
            connection = http.client.HTTPSConnection(parts.netloc, timeout=SECONDS, context=context)
        connection.request(method, f"{parts.path}?{parts.query}".rstrip("?"), body, headers)
        response = connection.getresponse()
        text = response.read().decode(errors="replace")
    except ssl.SSLCertVerificationError:
        raise Failed(f"unable to verify certificate presented by '{parts.netloc}'") from None
    except (OSError, http.client.HTTPException) as error:
        cause = str(getattr(error, "reason", None) or type(error).__name__).lower().replace("_", " ")
        raise Failed(f"unable to connect to '{parts.netloc}': {cause}", may_pass=True) from None
    finally:
        connection.close()
    if response.status >= 300:
        message = f"HTTP request failed with {response.status} {element(text, 'Code')}\nhost: {parts.hostname}\n"
        raise Failed(message, may_pass=response.status >= 500 or response.status in (408, 429))
    return text


def element(xml: str, name: str) -> str:
    found = re.search(f"<{name}>([^<]*)<", xml)
    return found[1] if found else ""


def keys_in(text: str) -> Keys:
    answer = json.loads(text)
    return Keys(answer["AccessKeyId"], answer["SecretAccessKey"], answer["Token"])


def keys_of_role() -> Keys:
    query = {
        "Action": "AssumeRoleWithWebIdentity",
        "RoleArn": os.environ["AWS_ROLE_ARN"],
        "RoleSessionName": "pgBackRest",
        "Version": "2011-06-15",
        "WebIdentityToken": Path(os.environ["AWS_WEB_IDENTITY_TOKEN_FILE"]).read_text().strip(),
    }
    text = fetch("GET", f"https://{option('S3_STS_HOST') or 'sts.amazonaws.com'}/?{urlencode(query)}", {})
    return Keys(*(element(text, name) for name in ("AccessKeyId", "SecretAccessKey", "SessionToken")))


def keys_of_pod() -> Keys:
    token = Path(os.environ["AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"]).read_text().strip()
    return keys_in(fetch("GET", os.environ["AWS_CONTAINER_CREDENTIALS_FULL_URI"], {"authorization": token}))


def keys_of_node() -> Keys:
    try:
        token = fetch("PUT", f"{METADATA}/api/token", {"x-aws-ec2-metadata-token-ttl-seconds": "15"})
        headers = {"x-aws-ec2-metadata-token": token}
    except Failed:
        # The service's first version needs none.
        headers = {}
    roles = f"{METADATA}/meta-data/iam/security-credentials/"
    return keys_in(fetch("GET", roles + fetch("GET", roles, headers).strip(), headers))


def signed(headers: dict[str, str], path: str, keys: Keys) -> dict[str, str]:
    """With AWS's Signature Version 4."""
    now = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    headers = {**headers, "x-amz-date": now, **({"x-amz-security-token": keys.token} if keys.token else {})}
    names, lines = ";".join(sorted(headers)), [f"{name}:{value}" for name, value in sorted(headers.items())]
    request = "\n".join(["PUT", path, "", *lines, "", names, headers["x-amz-content-sha256"]])
    scope = [now[:8], option("S3_REGION"), "s3", "aws4_request"]
    text = "\n".join(["AWS4-HMAC-SHA256", now, "/".join(scope), hashlib.sha256(request.encode()).hexdigest()])
    signature = f"AWS4{keys.secret}".encode()
    for part in (*scope, text):
        signature = hmac.digest(signature, part.encode(), "sha256")
    proof = f"Credential={keys.id}/{'/'.join(scope)},SignedHeaders={names},Signature={signature.hex()}"
    return {**headers, "authorization": f"AWS4-HMAC-SHA256 {proof}"}


def put(name: str, body: bytes) -> None:
    fetch_keys = {"web-id": keys_of_role, "pod-id": keys_of_pod, "auto": keys_of_node}.get(option("S3_KEY_TYPE"))
    keys = fetch_keys() if fetch_keys else Keys(option("S3_KEY"), option("S3_KEY_SECRET"), option("S3_TOKEN"))
    host, path, bucket = option("S3_ENDPOINT"), f"{option('PATH')}/{name}", option("S3_BUCKET")
    host = f"[{host}]" if ":" in host else host
    host, path = (host, f"/{bucket}{path}") if option("S3_URI_STYLE") == "path" else (f"{bucket}.{host}", path)
    headers = {
        # Without the port, as pgBackRest sends it.
        "host": host,
        # A bucket with Object Lock needs it.
        "content-md5": base64.b64encode(hashlib.md5(body).digest()).decode(),
        "x-amz-content-sha256": hashlib.sha256(body).hexdigest(),
    }
    fetch("PUT", f"https://{host}:{option('STORAGE_PORT')}{quote(path)}", signed(headers, quote(path), keys), body)


def main() -> None:
    body, deadline = sys.stdin.buffer.read(), time.monotonic() + SECONDS
    while True:
        try:
            return put(sys.argv[-1], body)
        except Failed as error:
            if not error.may_pass or time.monotonic() > deadline:
                sys.exit(str(error))
            time.sleep(0.5)
        except (OSError, KeyError, ValueError) as error:
            # Its text could quote a credential.
            sys.exit(f"unable to use the credentials: {type(error).__name__}")


if __name__ == "__main__":
    main()
