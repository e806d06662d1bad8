"""Runs the real pgBackRest against an S3, an STS and a Pod Identity agent on loopback, and prints each result."""

import http.server
import json
import os
import ssl
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from repository import ArchiveError, Repository

FOLDER = tempfile.TemporaryDirectory()
KEY, CERTIFICATE, TOKEN = (Path(FOLDER.name, name) for name in ("key", "certificate", "token"))
EXPIRES = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 3600))
FROM_STS = f"""<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
<AccessKeyId>from-sts</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
<Expiration>{EXPIRES}</Expiration></Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>"""
FROM_AGENT = json.dumps({"AccessKeyId": "from-agent", "SecretAccessKey": "s", "Token": "t", "Expiration": EXPIRES})
WRITERS = []


class Cloud(http.server.BaseHTTPRequestHandler):
    def answer(self) -> tuple[int, str]:
        """Each file holds the ID of the key that asks for it."""
        login = self.headers.get("authorization", "")
        if "AssumeRoleWithWebIdentity" in self.path:
            return (200, FROM_STS) if self.path.endswith("Token=trusted") else (403, "")
        if self.path == "/v1/credentials":
            return (200, FROM_AGENT) if login == "trusted" else (400, "")
        return (403, "") if self.path.startswith("/closed/") else (200, login.partition("=")[2].partition("/")[0])

    def do_GET(self) -> None:
        status, body = self.answer()
        self.send_response(status)
        self.send_header("content-length", str(len(body)))
        self.send_header("connection", "close")
        self.end_headers()
        self.wfile.write(body.encode())

    def do_PUT(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        WRITERS.append(self.answer()[1])
        self.do_GET()

    def log_message(self, *_: object) -> None:
        pass


def serve(host: str, has_tls: bool) -> str:
    server = http.server.ThreadingHTTPServer((host, 0), Cloud)
    if has_tls:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(CERTIFICATE, KEY)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http{'s' * has_tls}://{host}:{server.server_port}"


request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=mock -addext subjectAltName=IP:127.0.0.1,IP:127.0.0.2"
subprocess.run(["openssl", *request.split(), "-keyout", KEY, "-out", CERTIFICATE], capture_output=True, check=True)
S3 = {"endpoint": serve("127.0.0.1", True), "path": "/p", "region": "r", "uriStyle": "path", "caFile": str(CERTIFICATE)}
WEB = {
    "AWS_WEB_IDENTITY_TOKEN_FILE": str(TOKEN),
    "AWS_ROLE_ARN": "archiver",
    "AWS_ENDPOINT_URL_STS": serve("127.0.0.2", True),
}
POD = {
    "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": str(TOKEN),
    "AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{serve('127.0.0.2', False)}/v1/credentials",
}


def use(env: dict, token: str = "trusted", bucket: str = "bucket", **keys: str) -> str:
    TOKEN.write_text(token)
    os.environ.update(env)
    repository = Repository({**S3, "bucket": bucket, **keys})
    try:
        # Anything else would leave loopback.
        options = repository.environment()
        key_type, sts = options["PGBACKREST_REPO1_S3_KEY_TYPE"], options.get("PGBACKREST_REPO1_S3_STS_HOST", "")
        assert key_type in ("shared", "pod-id") or (key_type == "web-id" and sts.startswith("127."))
        repository.knock()
        return f"{repository.last_knock().decode()} {WRITERS.pop()}"
    except ArchiveError as error:
        return str(error)
    finally:
        for name in env:
            del os.environ[name]


results = {
    "dots": use({}, bucket="my.bucket", keyId="own", secretKey="s"),
    "web": use(WEB),
    "pod": use(POD),
    "untrustedWeb": use(WEB, "other"),
    "untrustedPod": use(POD, "other"),
    "denied": use(POD, bucket="closed"),
}
print(json.dumps(results))
