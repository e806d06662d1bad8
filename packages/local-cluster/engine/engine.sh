#!/usr/bin/env bash
# The first process of the private engine's namespaces. Its state is in the working directory.
set -euo pipefail

HERE=$(dirname "$0") ENGINE=$CLUSTER_CACHE/engine CLUSTER_NODES=1
# shellcheck source=../node/kubelet.sh
source "$HERE/../node/kubelet.sh"

mount --make-rshared /
mount -t tmpfs tmpfs /run
mount -t sysfs sysfs /sys
mount_cgroups
# dockerd, containerd and kind's mount of /lib/modules would each make a folder on the machine.
for path in /etc /opt /usr/lib; do
  mkdir -p "upper$path" "work$path"
  mount -t overlay overlay -o "lowerdir=$path,upperdir=$PWD/upper$path,workdir=$PWD/work$path" "$path"
done
ip link set lo up

# No interface leads out. A build reaches the package registries through registry-proxy.ts alone.
socat TCP-LISTEN:3128,fork,reuseaddr,backlog=128 UNIX-CONNECT:proxy.sock &

# As in Docker Desktop, where an image may lack the platforms that its index names.
echo '{"features": {"containerd-snapshotter": true}, "bip": "172.17.0.1/16"}' >daemon.json
# Debian's runc needs a newer C library than the machine may have.
PATH=$CLUSTER_CACHE/tools/bin:$ENGINE/debian/usr/bin:$ENGINE/debian/usr/sbin:$PATH
while true; do
  dockerd --config-file daemon.json --host "unix://$PWD/docker.sock" --data-root "$PWD/data" || sleep 1
done
