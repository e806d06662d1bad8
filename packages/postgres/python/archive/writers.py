"""Whose an archive is. A bucket has no lock, so every reader works that out from the catalogs, with the same result.

A writer is one database, through its failovers and restores. One that begins after another has ended succeeds it. Of
two that wrote at the same time, the archive belongs to the first, or to the one that a person has named last. The other
goes on in its own folders, as a copy that only it sees.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from catalog import DAY, end_of, spans_of

if TYPE_CHECKING:
    from messages import Catalog, Span, Writer

INSTANT = 0.001
ID_LENGTH = 8


class Term(NamedTuple):
    """The time in which a writer wrote."""

    id: str
    since: float
    last: float
    claimed: float
    # Catalogs of Berth 0.1 name no writer, so each of their folders counts as one, and none as another's rival.
    is_named: bool


def seen(catalog: Catalog) -> float:
    return max(end_of(catalog), catalog.get("seen", 0))


def writer_of(folder: str, catalog: Catalog) -> Writer:
    return catalog.get("writer") or {"id": folder, "since": catalog["created"]}


def newest(catalogs: dict[str, Catalog]) -> dict[str, Catalog]:
    """For each writer, the catalog that it wrote last."""
    ordered = sorted(catalogs.items(), key=lambda each: seen(each[1]))
    return {writer_of(folder, each)["id"]: each for folder, each in ordered if each["spans"] or "writer" in each}


def having_data(catalogs: dict[str, Catalog]) -> set[str]:
    return {writer_of(folder, each)["id"] for folder, each in catalogs.items() if each["spans"]}


def has_rival(others: dict[str, Catalog], own: Writer, since: float) -> bool:
    """Whether another writer has written beside this one, since that time."""
    return any(name != own["id"] and seen(each) > max(own["since"], since) for name, each in newest(others).items())


def terms(catalogs: dict[str, Catalog], own: str | None = None) -> list[Term]:
    """Of the writers whose data is the archive's history, oldest first. With `own`, as if it were that writer's."""
    candidates, counted = [], having_data(catalogs)
    for name, catalog in newest(catalogs).items():
        writer = writer_of(name, catalog)
        if name == own:
            candidates.append(Term(name, writer["since"], math.inf, math.inf, True))
        elif name in counted:
            last = min(seen(catalog), writer.get("lost", math.inf))
            candidates.append(Term(name, writer["since"], last, writer.get("claimed", 0), "writer" in catalog))
    accepted: list[Term] = []
    for term in sorted(candidates, key=lambda each: (-each.claimed, each.since, each.id)):
        for winner in accepted:
            if (term.is_named or winner.is_named) and term.since <= winner.last:
                term = term._replace(last=min(term.last, winner.since - INSTANT))
        if term.since <= term.last:
            accepted.append(term)
    return sorted(accepted, key=lambda each: each.since)


def history(catalogs: dict[str, Catalog], own: str | None = None) -> dict[str, Catalog]:
    """The catalogs without what a writer wrote while the archive was another's."""
    ends = {term.id: term.last for term in terms(catalogs, own)}
    visible: dict[str, Catalog] = {}
    for folder, catalog in catalogs.items():
        end = ends.get(writer_of(folder, catalog)["id"], -math.inf)
        spans: list[Span] = [
            span if span["until"] <= end else {**span, "until": end}
            for span in catalog["spans"]
            if span["opened"] <= end
        ]
        if spans:
            visible[folder] = {**catalog, "spans": spans}
    return visible


def writer_for(application: str, catalogs: dict[str, Catalog], folder: str = "") -> Writer | None:
    """Volumes that are retained outlive their Application, so a writer is also known by its folder."""
    mine = [each for name, each in catalogs.items() if name == folder or each.get("application") == application]
    named = sorted((each for each in mine if "writer" in each), key=seen)
    return named[-1]["writer"].copy() if named else None


def enter(catalogs: dict[str, Catalog], folder: str, application: str, claim: str | None, now: float) -> Writer:
    """The record of the writer that runs the data of `folder` now."""
    own, others = catalogs[folder], [each for name, each in catalogs.items() if name != folder]
    # Another cluster has another clock.
    begins = max([now, *(seen(each) + INSTANT for each in others if each["spans"])])
    new: Writer = {"id": application[:ID_LENGTH], "since": own["created"] if own["spans"] else begins}
    writer = writer_for(application, catalogs, folder) or new
    if claim and claim != writer.get("claim"):
        earlier = (each["writer"].get("claimed", 0) + INSTANT for each in others if "writer" in each)
        writer.pop("lost", None)
        writer["claim"], writer["claimed"] = claim, max([now, *earlier])
    running: dict[str, Catalog] = {**catalogs, folder: {**own, "writer": writer, "seen": begins}}
    if writer["id"] in having_data(running):
        last = next((term.last for term in terms(running) if term.id == writer["id"]), 0)
        # Recorded, so that a copy stays one after its rival's folders have expired.
        if last < begins:
            writer["lost"] = last
    return writer


def expired_folders(catalogs: dict[str, Catalog], own: str, horizon: float) -> list[str]:
    """Those that another folder had replaced before the horizon. So what was the only copy lasts a whole retention."""
    writer, application = catalogs[own]["writer"], catalogs[own].get("application")
    visible = history(catalogs, writer["id"])
    starts = [span["opened"] for _, span in spans_of(visible)]

    def is_expired(folder: str, catalog: Catalog) -> bool:
        is_mine = writer_of(folder, catalog)["id"] == writer["id"] or catalog.get("application") == application
        if folder == own or seen(catalog) > horizon or ("lost" in writer and not is_mine):
            return False
        if not catalog["spans"]:
            # Its first base backup may take longer than a short retention.
            return seen(catalog) + DAY <= horizon
        return folder in visible and any(end_of(visible[folder]) < start <= horizon for start in starts)

    return [folder for folder, catalog in catalogs.items() if is_expired(folder, catalog)]
