"""The agent's clients for Patroni's API, Postgres and the Kubernetes API."""

import http.client
import json
import os
import socket
import ssl
import subprocess
from pathlib import Path

# Not from PATRONI_NAME, which Patroni hides from its hooks.
NAME = socket.gethostname()
ADMIN = Path("/etc/berth/admin")
SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
# A database's owner can set these for everyone who connects to it.
OWN_SETTINGS = "-c search_path=pg_catalog -c role=none -c default_transaction_read_only=off -c client_encoding=UTF8"


def say(message: str) -> None:
    print(f"berth: {message}", flush=True)


def admin(key: str) -> str:
    # Not read_text, which translates the line ends in a password.
    return (ADMIN / key).read_bytes().decode()


def read_setup() -> dict:
    """The extensions, roles and pooler of the spec, as features/setup.ts writes them."""
    path = ADMIN / "setup.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def patroni(method: str, path: str, body: object = None, timeout: float = 10) -> "tuple[int, bytes]":
    """The status is 0 when there is no answer."""
    connection = http.client.HTTPConnection("127.0.0.1", 8008, timeout=timeout)
    try:
        payload = None if body is None else json.dumps(body)
        connection.request(method, path, payload, {"Authorization": admin("api-authorization")})
        response = connection.getresponse()
        return response.status, response.read()
    except (OSError, http.client.HTTPException):
        return 0, b"{}"
    finally:
        connection.close()


def psql(query: str, *options: str, **env: str) -> "subprocess.CompletedProcess[str]":
    command = ["psql", "-XAtq", "-v", "ON_ERROR_STOP=1", *options]
    env = {**os.environ, "PGCONNECT_TIMEOUT": "5", **env}
    return subprocess.run(command, input=query, env=env, capture_output=True, encoding="utf-8", timeout=30, check=False)


def cluster_members() -> "dict[str, dict]":
    """By name, as Patroni sees them. Empty while it doesn't answer."""
    status, body = patroni("GET", "/cluster")
    return {member["name"]: member for member in json.loads(body)["members"]} if status == 200 else {}


def kubernetes(method: str, path: str, patch: object = None) -> dict:
    """`path` is within the member's namespace, such as pods/NAME."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(SERVICE_ACCOUNT / "ca.crt")
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], int(os.environ["KUBERNETES_SERVICE_PORT"])
    connection = http.client.HTTPSConnection(host, port, context=context, timeout=5)
    url = f"/api/v1/namespaces/{(SERVICE_ACCOUNT / 'namespace').read_text()}/{path}"
    token = (SERVICE_ACCOUNT / "token").read_text()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/merge-patch+json"}
    try:
        connection.request(method, url, None if patch is None else json.dumps(patch), headers)
        response = connection.getresponse()
        if response.status != 200:
            raise OSError(f"the API server answered {response.status}")
        return json.load(response)
    except http.client.HTTPException as error:
        raise OSError(f"the API server's answer broke off: {error!r}") from error
    finally:
        connection.close()


def patch_own_pod(metadata: dict) -> None:
    # The UID keeps the patch off a later pod of the same name.
    kubernetes("PATCH", f"pods/{NAME}", {"metadata": {"uid": os.environ["POD_UID"], **metadata}})
