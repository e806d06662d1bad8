"""Keeps the labels that Kubernetes acts on true, also while Berth is away.

The primary's Service selects by `role`, and the PodDisruptionBudget doesn't count a member that is joining.
"""

from __future__ import annotations

import time

from clients import NAME, ClusterMember, cluster_members, kubernetes, patch_own_pod, say

JOINING = "delivion.io/joining"
LEADER_LOCK = NAME.rpartition("-")[0] + "-leader"


def synchronous_standby(members: dict[str, ClusterMember]) -> str | None:
    states = ((name, member.get("role"), member.get("state")) for name, member in members.items())
    return next((name for name, role, state in states if (role, state) == ("sync_standby", "streaming")), None)


def unlabel_former_primaries(members: dict[str, ClusterMember]) -> None:
    """A primary whose node is lost can't remove its label, and stays ready until Kubernetes gives the node up."""
    for name in members.keys() - {NAME}:
        metadata = kubernetes("GET", f"pods/{name}")["metadata"]
        if metadata["labels"].get("role") != "primary":
            continue
        # The lock is read after the pod, and the patch is conditional, so a later primary never loses its label.
        if kubernetes("GET", f"configmaps/{LEADER_LOCK}")["metadata"]["annotations"].get("leader") == NAME:
            say(f"taking the former primary {name} out of the Service")
            patch = {"resourceVersion": metadata["resourceVersion"], "labels": {"role": None}}
            kubernetes("PATCH", f"pods/{name}", {"metadata": patch})


class Membership:
    """A member is joining from its start or its demotion, until it leads, or streams while a standby is synchronous."""

    def __init__(self) -> None:
        self.is_joining = True
        self.is_labelled: bool | None = None
        self.was_leader = False

    def step(self) -> None:
        members = cluster_members()
        if NAME not in members:
            return
        is_leader = members[NAME].get("role") == "leader"
        if is_leader or (members[NAME].get("state") == "streaming" and synchronous_standby(members)):
            self.is_joining = False
        elif self.was_leader:
            self.is_joining = True
        if is_leader and not self.was_leader:
            unlabel_former_primaries(members)
        self.was_leader = is_leader
        if self.is_labelled != self.is_joining:
            patch_own_pod({"labels": {JOINING: "true" if self.is_joining else None}})
            self.is_labelled = self.is_joining

    def run(self) -> None:
        while True:
            try:
                self.step()
            except (OSError, ValueError, KeyError) as error:
                say(f"updating the labels failed: {error}")
            time.sleep(1)
