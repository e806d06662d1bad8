#!/usr/bin/env bash
# A member's first process: prepares Patroni's settings, starts the agent beside it, and becomes Patroni.
set -euo pipefail

# Patroni as process 1 has to reap every orphan, and before 4.0.7 could deadlock in doing so.
if [[ $$ == 1 ]] && hash catatonit 2>/dev/null; then exec catatonit -- bash "$0"; fi

# A restore makes a new generation of the data, and sets the earlier one aside until the new one works. Going back is
# the same exchange. Each step can be repeated.
volume=${PGDATA%/*}
if [[ -n ${GENERATION:-} ]]; then
  present=$(cat "$volume/generation" 2>/dev/null || echo first)
  if [[ $present != "$GENERATION" ]]; then
    mkdir -p "$volume/generations"
    if [[ -d $PGDATA ]]; then mv -T "$PGDATA" "$volume/generations/$present"; fi
    echo "$GENERATION" >"$volume/generation.new"
    sync "$volume" "$volume/generations" "$volume/generation.new"
    mv "$volume/generation.new" "$volume/generation"
  fi
  if [[ -d $volume/generations/$GENERATION ]]; then mv -T "$volume/generations/$GENERATION" "$PGDATA"; fi
  sync "$volume"
elif [[ -s $volume/generation ]]; then
  # Berth has lost its record of the restore, and takes the generation from this member's report.
  GENERATION=$(<"$volume/generation")
  export GENERATION
fi

# Debian's /usr/bin/psql is a Perl script, which would take most of the agent's CPU time.
PATH=$(dirname "$(command -v postgres)"):$PATH
major=$(postgres --version)
major=${major#*) }
export POSTGRES_MAJOR=${major%%[!0-9]*}

if [[ -r $PGDATA/PG_VERSION && -s $PGDATA/PG_VERSION && $(<"$PGDATA/PG_VERSION") != "$POSTGRES_MAJOR" ]]; then
  echo "The data is from Postgres $(<"$PGDATA/PG_VERSION"), and this image has Postgres $POSTGRES_MAJOR." >&2
  exit 1
fi

# Postgres must own its folder, and Patroni the files at the top of it. After a change of uid they are another's, and
# kubelet has opened them to the new fsGroup. Each step can be repeated.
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

address=$PATRONI_KUBERNETES_POD_IP
[[ $address != *:* ]] || address=[$address]
export PATRONI_POSTGRESQL_CONNECT_ADDRESS=$address:5432 PATRONI_RESTAPI_CONNECT_ADDRESS=$address:8008

mkdir -p /tmp/patroni
ln -sf /etc/berth/scripts/patroni.yml /tmp/patroni/10-settings.yml
ln -sf /etc/berth/admin/patroni.yml /tmp/patroni/20-passwords.yml
cat /etc/berth/admin/patroni.yml >/tmp/loaded-passwords
# On from the start, so that adding an archive needs no restart. Without one, the command does nothing.
if hash pgbackrest 2>/dev/null; then
  cat >/tmp/patroni/30-archive.yml <<'END'
postgresql:
  parameters:
    archive_mode: "on"
    archive_library: ""
    archive_command: python3 /etc/berth/scripts/pgbackrest_push.py %p
END
fi

hash python3
while :; do
  python3 /etc/berth/scripts/agent.py "$$" || true
  sleep 1
done &
mkdir -p /tmp/site
ln -sf /etc/berth/scripts/patroni_site.py /tmp/site/sitecustomize.py
ln -sf /etc/berth/scripts/lock_expiry.py /tmp/site/
PYTHONPATH=/tmp/site${PYTHONPATH:+:$PYTHONPATH} exec patroni /tmp/patroni
