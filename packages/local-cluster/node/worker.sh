#!/usr/bin/env bash
# The first process of one of several nodes. Node N has the address 10.244.0.(10 + N), and its pods 10.244.N.0/24.
set -euo pipefail

INDEX=$2 HERE=$(dirname "$0") ADDRESS=10.244.0.$((10 + $2))
cd "$1"
# shellcheck source=processes.sh
source "$HERE/processes.sh"
# shellcheck source=kubelet.sh
source "$HERE/kubelet.sh"

# A cgroup namespace is rooted where its first process is, so this comes before it is made.
join_cgroups() {
  local parent folder setting parents=(/sys/fs/cgroup/*)
  if [[ $CGROUPS == v2 ]]; then parents=(/sys/fs/cgroup); fi
  for parent in "${parents[@]}"; do
    # A new one at each boot: a v2 group that has handed its controllers down takes no process.
    folder=$(mktemp -d "$parent/node-$INDEX.XXXX")
    chmod 755 "$folder"
    for setting in cpuset.cpus cpuset.mems; do
      if [[ -f $folder/cpuset.effective_cpus ]]; then cat "$parent/$setting" >"$folder/$setting"; fi
    done
    if [[ -f $folder/cpu.shares ]]; then echo 2048 >"$folder/cpu.shares"; fi
    echo $$ >"$folder/cgroup.procs"
  done
}

set_up_network() {
  local other
  hostname "node-$INDEX"
  ip link set lo up
  ip addr add "$ADDRESS/24" dev eth0
  ip link set eth0 up
  ip link add cni0 address "02:00:00:00:01:0$INDEX" type bridge
  ip link set cni0 up promisc on
  ip route add default via "$CONTROL_PLANE_IP"
  for other in $(seq "$CLUSTER_NODES"); do
    if ((other != INDEX)); then ip route add "10.244.$other.0/24" via "10.244.0.$((10 + other))"; fi
  done
  sysctl -qw net.ipv4.ip_forward=1 net.bridge.bridge-nf-call-iptables=1
}

if (($# == 2)); then
  join_cgroups
  exec unshare --cgroup bash "$0" "$@" joined
fi
set_up_network
isolate
start_runtime "10.244.$INDEX.0/24"
await kubectl --kubeconfig=kubeconfig get serviceaccount default
start_kubelet "$ADDRESS"
start_proxy "--hostname-override=node-$INDEX"
while true; do sleep 3600; done
