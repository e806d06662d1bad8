#!/usr/bin/env bash
# Puts the data of $GENERATION in $PGDATA, and makes it fit to start. Each step can be repeated.
set -euo pipefail

# The generation that ran before is set aside. Going back is the same exchange.
volume=${PGDATA%/*}
present=$(cat "$volume/generation" 2>/dev/null || echo first)
if [[ $present != "$GENERATION" ]]; then
  mkdir -p "$volume/generations"
  if [[ -d $PGDATA ]]; then mv -T "$PGDATA" "$volume/generations/$present"; fi
  echo "$GENERATION" >"$volume/generation.new"
  sync "$volume" "$volume/generations" "$volume/generation.new"
  mv "$volume/generation.new" "$volume/generation"
  sync "$volume"
fi
if [[ -d $volume/generations/$GENERATION ]]; then
  # The agent would take the settings of that data's day, such as a smaller volume, for today's. Patroni saves them anew.
  rm -f "$volume/generations/$GENERATION/patroni.dynamic.json" || true
  mv -T "$volume/generations/$GENERATION" "$PGDATA"
  sync "$volume" "$volume/generations"
fi

if [[ -r $PGDATA/PG_VERSION && -s $PGDATA/PG_VERSION && $(<"$PGDATA/PG_VERSION") != "$POSTGRES_MAJOR" ]]; then
  echo "The data is from Postgres $(<"$PGDATA/PG_VERSION"), and this image has Postgres $POSTGRES_MAJOR." >&2
  exit 1
fi

# Postgres must own its folder, and Patroni the files at the top of it. After a change of uid they are another's, and
# kubelet has opened them to the new fsGroup.
if [[ -d $PGDATA && ! -O $PGDATA ]]; then
  if [[ ! -w $PGDATA ]]; then
    echo "The data belongs to uid $(stat -c %u "$PGDATA"). In database.spec.pod.securityContext, set that runAsUser, or a new fsGroup." >&2
    exit 1
  fi
  mkdir -p "$PGDATA.owned"
  find "$PGDATA" -mindepth 1 -maxdepth 1 -type f -exec cp -t "$PGDATA.owned" {} +
  find "$PGDATA" -mindepth 1 -maxdepth 1 ! -type f -exec mv -t "$PGDATA.owned" {} +
  sync --file-system "$PGDATA.owned"
  rm -r "$PGDATA"
fi
if [[ -d $PGDATA.owned ]]; then mv -T "$PGDATA.owned" "$PGDATA"; fi

# An interrupted clone or initdb leaves a folder that Patroni can neither start nor fill. Only a clone has a
# backup_label. Any other such folder may be damaged data, and is moved aside.
for folder in "$PGDATA" "$PGDATA.incomplete"; do
  if [[ -e $folder/backup_label && ! -e $folder/global/pg_control ]]; then rm -rf "$folder"; fi
done
if [[ -d $PGDATA && ! -e $PGDATA/global/pg_control ]]; then
  rmdir "$PGDATA" 2>/dev/null || mv "$PGDATA" "$(mktemp -u "$PGDATA.incomplete.XXXXXX")"
fi

# Postgres refuses a folder that others may write to, as after a copy of the volume or a change of fsGroup.
if [[ -O $PGDATA ]]; then chmod 0700 "$PGDATA"; fi
