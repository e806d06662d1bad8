"""Which of a volume's snapshots stay."""

from __future__ import annotations

from restic import Snapshot

DAY = 86400


def expired(snapshots: list[Snapshot], now: float, retention: int) -> list[Snapshot]:
    """Of snapshots that are newest first. A day's stay, and for `retention` each day's last and all with a tag."""
    regular = [each for each in snapshots if not each.is_undo]
    last_of_day = {each.time // DAY: each for each in reversed(regular)}.values()
    # It is what a restore to the earliest time gets.
    at_start = [each for each in regular if now - each.time > retention][:1]
    return [
        each
        for each in snapshots
        if each not in regular[:1] + at_start
        and (now - each.time > retention or not (now - each.time < DAY or each.tags or each in last_of_day))
    ]
