#!/bin/sh
# What the Dockerfile and the local cluster both do to the root folder $2: set apt's `sources`, and what comes
# `before` and `after` installing packages.txt.
set -eu
root=${2%/}

case $1 in
  sources)
    mkdir -p "$root/etc/apt/sources.list.d" "$root/etc/apt/preferences.d"
    echo 'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian forky main' \
      >"$root/etc/apt/sources.list.d/forky.list"
    cat >"$root/etc/apt/preferences.d/berth" <<'END'
Explanation: Debian's fixes of the tested Patroni are taken, and any other version fails the build. See patroni_site.py.
Package: patroni
Pin: version 4.0.7-*
Pin-Priority: 990

Package: patroni
Pin: version *
Pin-Priority: -1

Explanation: Debian 13's pgBackRest can't use a bucket with dots or EKS Pod Identity, and gives up when S3 throttles.
Package: pgbackrest
Pin: release n=forky
Pin-Priority: 990

Explanation: Only the libraries that Debian 13 lacks come with it. Another glibc or ICU would sort text differently.
Package: *
Pin: release n=forky
Pin-Priority: 1
END
    ;;
  before)
    # Spilo's ids, so that a volume and a pod's securityContext fit both images.
    echo postgres:x:101:103::/home/postgres:/bin/bash >>"$root/etc/passwd"
    echo postgres:x:103: >>"$root/etc/group"
    mkdir -p "$root/etc/postgresql-common/createcluster.d"
    echo create_main_cluster = false >"$root/etc/postgresql-common/createcluster.d/berth.conf"
    ;;
  after)
    pgbackrest=$(dpkg-query --admindir="$root/var/lib/dpkg" --show --showformat='${Version}' pgbackrest)
    if ! dpkg --compare-versions "$pgbackrest" ge 2.59 || ! dpkg --compare-versions "$pgbackrest" lt 3; then
      echo "Berth needs pgBackRest 2.59 or a later 2.x, and got $pgbackrest." >&2
      exit 1
    fi
    # The JIT compiler is a third of the image, and Postgres works without it.
    rm -rf "$root"/usr/lib/*/libLLVM* "$root"/usr/lib/*/libz3* "$root"/usr/lib/postgresql/17/lib/bitcode \
      "$root"/usr/lib/postgresql/17/lib/llvmjit* "$root"/etc/ssl/private/ssl-cert-snakeoil.key "$root"/etc/pgbackrest.conf
    ;;
esac
