#!/usr/bin/env bash
# A member's first process: prepares Patroni's settings, and becomes supervisor.py.
set -euo pipefail

# Process 1 has to reap every orphan. Without an init in the image, bash does.
if [[ $$ == 1 ]]; then
  if hash catatonit 2>/dev/null; then exec catatonit -- bash "$0"; fi
  if hash dumb-init 2>/dev/null; then exec dumb-init --single-child bash "$0"; fi
  bash "$0" &
  # An image that is built on Docker's postgres is stopped with SIGINT.
  trap 'kill $!' TERM INT
  wait $! || wait $!
  exit
fi

# Debian's /usr/bin/psql is a Perl script, which would take most of the agent's CPU time.
PATH=$(dirname "$(command -v postgres)"):$PATH
major=$(postgres --version)
major=${major#*) }
export POSTGRES_MAJOR=${major%%[!0-9]*}

address=$PATRONI_KUBERNETES_POD_IP
[[ $address != *:* ]] || address=[$address]
export PATRONI_POSTGRESQL_CONNECT_ADDRESS=$address:5432 PATRONI_RESTAPI_CONNECT_ADDRESS=$address:8008

mkdir -p /tmp/patroni
ln -sf /etc/berth/scripts/patroni.yml /tmp/patroni/10-settings.yml
ln -sf /etc/berth/admin/patroni.yml /tmp/patroni/20-passwords.yml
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

mkdir -p /tmp/site
ln -sf /etc/berth/scripts/patroni_site.py /tmp/site/sitecustomize.py
ln -sf /etc/berth/scripts/lock_expiry.py /tmp/site/
exec python3 /etc/berth/scripts/supervisor.py
