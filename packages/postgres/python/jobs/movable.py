"""Checks that the running database's files would work under this image. check.sh has started a scratch server of it.

An index that was sorted by another version of a collation misses rows, and Postgres only warns of that.
"""

from __future__ import annotations

import json
from typing import TypedDict, cast

from job import Failure, finish_with, sql, texts, wait_for_server
from roles import literal

SCRATCH = {"PGHOST": "/tmp", "PGDATABASE": "postgres"}

USES = """SELECT jsonb_build_object(
  'extensions', ARRAY(SELECT extname FROM pg_extension),
  'collations', ARRAY(
    SELECT jsonb_build_array(collprovider, coalesce(nullif(collcollate, ''), to_jsonb(c) ->> 'colllocale',
      to_jsonb(c) ->> 'colliculocale'), collversion, EXISTS (SELECT FROM pg_index WHERE c.oid = ANY (indcollation)))
    FROM pg_collation c WHERE collprovider IN ('c', 'i') AND (
      c.oid IN (SELECT attcollation FROM pg_attribute)
      OR EXISTS (SELECT FROM pg_index WHERE c.oid = ANY (indcollation)))
    UNION SELECT jsonb_build_array(datlocprovider, coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale',
      datcollate), datcollversion, true)
    FROM pg_database d WHERE datname = current_database() AND datlocprovider IN ('c', 'i')))"""


class Uses(TypedDict):
    extensions: list[str]
    collations: list[tuple[str, str, str | None, bool]]


def version_here(provider: str, locale: str) -> str | None:
    """Empty for a collation that has no versions, and None for one that the image lacks."""
    create = f"CREATE COLLATION trial (provider = {'icu' if provider == 'i' else 'libc'}, locale = {literal(locale)})"
    read = "SELECT collversion FROM pg_collation WHERE collname = 'trial'"
    try:
        return sql(f"BEGIN; {create}; {read}; ROLLBACK", **SCRATCH)
    except Failure:
        return None


def obstacles(database: str) -> list[str]:
    uses = cast(Uses, json.loads(sql(USES, PGDATABASE=database)))
    available = sql("SELECT name FROM pg_available_extensions", **SCRATCH).split("\n")
    found = [f"the image lacks the extension {name}" for name in uses["extensions"] if name not in available]
    for provider, locale, version, is_indexed in uses["collations"]:
        here = version_here(provider, locale)
        if here is None:
            found.append(f"the image lacks the collation {locale}")
        elif is_indexed and here != (version or ""):
            found.append(f"an index is sorted by version {version} of the collation {locale}, and the image has {here}")
    return found


def check() -> dict[str, str]:
    wait_for_server()
    databases = texts("SELECT datname FROM pg_database WHERE datallowconn")
    found = sorted({obstacle for database in databases for obstacle in obstacles(database)})
    if found:
        raise Failure(f"The data can't move to Berth's Postgres image: {'; '.join(found[:5])}.")
    return {}


if __name__ == "__main__":
    finish_with(check)
