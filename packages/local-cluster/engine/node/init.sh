#!/usr/bin/env bash
# The first process of the stand-in for kindest/node. It does what kind expects of systemd, kindnet and the entry point.
set -euo pipefail

cd /var
mkdir -p logs /etc/cni/net.d /etc/kubernetes/manifests
# shellcheck source=../../node/processes.sh
source /kind/processes.sh
# shellcheck source=../../node/kubelet.sh
source /kind/kubelet.sh
# shellcheck source=volumes.sh
source /kind/volumes.sh

ADDRESS=$(hostname -I | cut -d' ' -f1)

# kind gives kubelet the cgroup root /kubelet, which must exist.
make_kubelet_cgroup() {
  local root=/sys/fs/cgroup folder setting
  if [[ $CGROUPS == v2 ]]; then
    mkdir -p $root/system $root/kubelet
    echo $$ >$root/system/cgroup.procs
    for folder in $root $root/kubelet; do sed 's/[^ ]*/+&/g' $root/cgroup.controllers >"$folder/cgroup.subtree_control"; done
    return
  fi
  for folder in "$root"/*/; do mkdir -p "$folder/kubelet"; done
  for setting in cpuset.cpus cpuset.mems; do cat $root/cpuset/$setting >$root/cpuset/kubelet/$setting; done
}

# The node whose address ends in N has the pods 10.244.N.0/24.
set_up_network() {
  local index own=${ADDRESS##*.}
  sysctl -qw net.ipv4.ip_forward=1
  for index in {2..30}; do ((index == own)) || ip route add "10.244.$index.0/24" via "${ADDRESS%.*}.$index"; done
  iptables -t nat -A POSTROUTING -s 10.244.0.0/16 ! -d 10.244.0.0/16 -j MASQUERADE
  cat >/etc/cni/net.d/10-pods.conflist <<END
{"cniVersion": "0.3.1", "name": "pods", "plugins": [{"type": "ptp", "ipam": {"type": "host-local",
  "dataDir": "/run/ipam", "subnet": "10.244.$own.0/24", "routes": [{"dst": "0.0.0.0/0"}]}}]}
END
}

# Docker may give a container another address at each start.
follow_address() {
  if [[ -s address && $(<address) != "$ADDRESS" ]]; then
    find /etc/kubernetes /kind/kubeadm.conf /var/lib/kubelet/kubeadm-flags.env -type f ! -path '*/pki/*' \
      -exec sed -i "s/\b$(<address)\b/$ADDRESS/g" {} +
    if rm /etc/kubernetes/pki/apiserver.{crt,key} 2>/dev/null; then
      kubeadm init phase certs apiserver --config /kind/kubeadm.conf
    fi
  fi
  echo "$ADDRESS" >address
}

run_kubelet() {
  local flags
  [[ -s /var/lib/kubelet/config.yaml ]] || return
  read -ra flags < <(cut -d'"' -f2 /var/lib/kubelet/kubeadm-flags.env)
  kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=/etc/kubernetes/kubelet.conf \
    --config=/var/lib/kubelet/config.yaml --cgroup-driver=cgroupfs --oom-score-adj=0 "${flags[@]}"
}

# A real node doesn't exit with 0, and Docker's restart policy turns on that.
trap 'kill -TERM -1; sleep 1; exit 130' TERM
mount --make-rshared /
fake_kernel_settings
make_kubelet_cgroup
set_up_network
follow_address
supervise containerd
# kind waits 30 s for this line.
echo 'Reached target Multi-User System.'
await ctr version
[[ -e imported ]] || { ctr --namespace k8s.io images import --local /kind/images.tar && touch imported; }
supervise run_kubelet
supervise provision_volumes
supervise reclaim_volumes
wait
