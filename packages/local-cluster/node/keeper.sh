#!/usr/bin/env bash
# Runs the node in namespaces and a cgroup of its own, and removes every trace of it at the end: on SIGTERM or, with
# CLUSTER_ATTACHED, when standard input closes, which it does however the owner dies. With CLUSTER_KEPT its folder stays.
set -euo pipefail

DIR=$1 HERE=$(dirname "$0") GROUP=berth-cluster-$CLUSTER_PORT
cd "$DIR"
# shellcheck source=namespaces.sh
source "$HERE/namespaces.sh"

write_credentials() {
  local token
  mkdir -p pki
  openssl req -x509 -newkey rsa:2048 -nodes -days 3650 -subj /CN=berth-local \
    -addext "subjectAltName=IP:127.0.0.1,IP:10.96.0.1,IP:10.244.0.1,DNS:localhost,DNS:kubernetes.default.svc" \
    -keyout pki/server.key -out pki/server.crt 2>/dev/null
  openssl ecparam -name prime256v1 -genkey -noout -out pki/service-account.key
  token=$(openssl rand -hex 24)
  echo "$token,admin,admin,system:masters" >pki/tokens.csv
  # The API server has the same port on both sides of the relay, so one kubeconfig serves both.
  install -m 600 /dev/stdin kubeconfig <<END
apiVersion: v1
kind: Config
current-context: berth-local
contexts: [{name: berth-local, context: {cluster: berth-local, user: admin}}]
users: [{name: admin, user: {token: "$token"}}]
clusters:
  - name: berth-local
    cluster: {server: "https://127.0.0.1:$CLUSTER_PORT", certificate-authority-data: "$(base64 -w0 pki/server.crt)"}
END
}

clean_up() {
  set +e
  trap '' TERM
  kill -- "-$relay" 2>/dev/null
  end_namespaces
  if [[ -e ready && $CLUSTER_KEPT == false ]]; then rm -rf "$DIR"; fi
}

[[ -s kubeconfig ]] || write_credentials
setsid socat "TCP-LISTEN:$CLUSTER_PORT,bind=127.0.0.1,reuseaddr,fork,nodelay,backlog=512" UNIX-CONNECT:api.sock &
relay=$!
start_in_namespaces "$HERE/node.sh" "$DIR"
echo "$namespaces" >node.pid
trap clean_up EXIT
trap exit TERM
if [[ $CLUSTER_ATTACHED == true ]]; then { read -r || kill $$; } <&0 & fi
wait "$namespaces"
