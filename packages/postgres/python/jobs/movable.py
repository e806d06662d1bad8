"""Checks that the running database's files would work under this image. check.sh has started a scratch server of it.

Under another version of a collation the primary rebuilds the indexes, which is an outage, and needs $MAY_REINDEX.
"""

from __future__ import annotations

import json
import os
from typing import Iterator, TypedDict, cast

from job import Failure, finish_with, sql, texts, wait_for_server
from roles import literal

SCRATCH = {"PGHOST": "/tmp", "PGDATABASE": "postgres"}

USES = """WITH collations AS (
  SELECT oid, collprovider AS provider, collversion AS version,
    coalesce(nullif(collcollate, ''), to_jsonb(c) ->> 'colllocale', to_jsonb(c) ->> 'colliculocale') AS locale
  FROM pg_collation c WHERE oid IN (SELECT refobjid FROM pg_depend WHERE refclassid = 'pg_collation'::regclass)
  UNION SELECT 100, datlocprovider, datcollversion,
    coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale', datcollate)
  FROM pg_database d WHERE datname = current_database())
SELECT jsonb_build_object(
  'extensions', ARRAY(SELECT extname FROM pg_extension),
  'collations', ARRAY(
    SELECT jsonb_build_array(provider, locale, version,
      EXISTS (SELECT FROM pg_index WHERE indexrelid >= 16384
        AND (c.oid = 100 OR c.oid = ANY (indcollation) OR indexprs IS NOT NULL OR indpred IS NOT NULL)),
      EXISTS (SELECT FROM pg_partitioned_table WHERE partstrat = 'r' AND c.oid = ANY (partcollation)))
    FROM collations c WHERE provider IN ('c', 'i')))"""
REINDEX = (
    "To move all the same, set the annotation delivion.io/update-database to a new value:"
    " the app can't connect while the indexes are rebuilt."
)


class Uses(TypedDict):
    extensions: list[str]
    # The provider, the locale and its version, and whether indexes or the bounds of partitions may depend on it.
    collations: list[tuple[str, str, str | None, bool, bool]]


def version_here(provider: str, locale: str) -> str | None:
    """Empty for a collation that has no versions, and None for one that the image lacks."""
    create = f"CREATE COLLATION trial (provider = {'icu' if provider == 'i' else 'libc'}, locale = {literal(locale)})"
    read = "SELECT collversion FROM pg_collation WHERE collname = 'trial'"
    try:
        return sql(f"BEGIN; {create}; {read}; ROLLBACK", **SCRATCH)
    except Failure:
        return None


def obstacles(database: str) -> Iterator[tuple[str, bool]]:
    """Each with whether rebuilding the indexes removes it."""
    uses = cast(Uses, json.loads(sql(USES, PGDATABASE=database)))
    available = sql("SELECT name FROM pg_available_extensions", **SCRATCH).split("\n")
    for name in set(uses["extensions"]).difference(available):
        yield f"the image lacks the extension {name}", False
    for provider, locale, version, is_indexed, is_partitioned in uses["collations"]:
        here = version_here(provider, locale)
        versions = f"version {version} of the collation {locale}, and the image has {here}"
        if here is None:
            yield f"the image lacks the collation {locale}", False
        elif is_partitioned and here != (version or ""):
            yield f"a table is partitioned by {versions}, so restore a dump into a new Application instead", False
        elif is_indexed and here != (version or ""):
            yield f"an index is sorted by {versions}", bool(here and version)


def check() -> dict[str, str]:
    wait_for_server()
    databases = texts("SELECT datname FROM pg_database WHERE datallowconn")
    found = dict(sorted({obstacle for database in databases for obstacle in obstacles(database)}))
    if lasting := [text for text, is_curable in found.items() if not is_curable]:
        raise Failure(f"The data can't move to the new image: {'; '.join(lasting[:5])}.")
    if found and not os.environ.get("MAY_REINDEX"):
        raise Failure(f"The new image sorts text differently: {'; '.join(list(found)[:3])}. {REINDEX}")
    return {}


if __name__ == "__main__":
    finish_with(check)
