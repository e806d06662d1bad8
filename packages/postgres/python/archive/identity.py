"""Who pgBackRest is to the bucket when it has no keys, and what its version allows."""

from __future__ import annotations

import functools
import os
import re
import subprocess
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from messages import Location

NEWER = "Berth's own image has that, once delivion.io/update-database is set."
WITH_DOTS = WITH_POD_IDENTITY = 58
WITH_REGIONAL_STS = 59


class Identity(NamedTuple):
    key_type: str
    name: str
    # What hands out its credentials, and where.
    issuer: str
    url: str
    # For when that refuses.
    cure: str

    def is_named_in(self, error: str) -> bool:
        """pgBackRest quotes the host that it can't reach, and lists the headers of a request that fails."""
        return re.search(f"(host: |'){re.escape(urlsplit(self.url).hostname or self.url)}[:'\\s]", error) is not None


@functools.cache
def minor_version() -> int:
    output = subprocess.run(["pgbackrest", "version"], capture_output=True, text=True, check=False).stdout
    match = re.search(r" 2\.(\d+)", output)
    return int(match[1]) if match else WITH_REGIONAL_STS


def sts_url(location: Location) -> str:
    """The global one's tokens don't count in an opt-in region. EKS gives a pod its cluster's region."""
    if minor_version() < WITH_REGIONAL_STS:
        return "https://sts.amazonaws.com"
    region = os.environ.get("AWS_REGION", location["region"])
    regional = f"https://sts.{region}.amazonaws.com{'.cn' if region.startswith('cn-') else ''}"
    return os.environ.get("AWS_ENDPOINT_URL_STS", regional)


def identity_of(location: Location) -> Identity | None:
    """In the order of AWS's own clients."""
    if "keyId" in location:
        return None
    if "AWS_WEB_IDENTITY_TOKEN_FILE" in os.environ:
        url, role = sts_url(location), f"the role {os.environ.get('AWS_ROLE_ARN')}"
        cure = "Check pod.serviceAccountAnnotations, and that the role trusts this database's ServiceAccount."
        return Identity("web-id", role, f"STS at {url}", url, cure)
    if url := os.environ.get("AWS_CONTAINER_CREDENTIALS_FULL_URI", ""):
        cure = "Check the association of this database's ServiceAccount, and that its role trusts EKS."
        return Identity("pod-id", "the pod's role", "the EKS Pod Identity agent", url, cure)
    cure = "Set credentialsSecretRef or pod.serviceAccountAnnotations, or replace pods that predate their Pod Identity."
    name = "the node's role, since the pod has no cloud identity"
    return Identity("auto", name, "the node's metadata service", "http://169.254.169.254", cure)


def lacks(what: str, version: int) -> str | None:
    own = minor_version()
    return f"{what} needs pgBackRest 2.{version}, and the image has 2.{own}. {NEWER}" if own < version else None


def unsupported(location: Location) -> str | None:
    identity = identity_of(location)
    if "." in location["bucket"] and (problem := lacks("A bucket with a dot in its name", WITH_DOTS)):
        return problem
    return lacks("EKS Pod Identity", WITH_POD_IDENTITY) if identity and identity.key_type == "pod-id" else None
