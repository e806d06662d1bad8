#!/usr/bin/env bash
# Runs a Docker engine that the machine doesn't see, until standard input closes, which it does however the owner
# dies. It then removes the engine with its folder.
set -euo pipefail

DIR=$1 HERE=$(dirname "$0") GROUP=$(basename "$1")
# shellcheck source=../node/namespaces.sh
source "$HERE/../node/namespaces.sh"

clean_up() {
  set +e
  trap '' TERM
  end_namespaces
  rm -rf "$DIR"
}

cd "$DIR"
start_in_namespaces "$HERE/engine.sh"
echo "$namespaces" >engine.pid
trap clean_up EXIT
trap exit TERM
read -r || true
