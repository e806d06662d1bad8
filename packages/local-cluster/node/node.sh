#!/usr/bin/env bash
# The first process of the cluster's own namespaces: starts the control plane. With one node it is that node too, and
# with several it starts each in namespaces of its own.
set -euo pipefail

DIR=$1 HERE=$(dirname "$0")
cd "$DIR"
# shellcheck source=processes.sh
source "$HERE/processes.sh"
# shellcheck source=kubelet.sh
source "$HERE/kubelet.sh"

# No interface leads out of this network namespace.
set_up_network() {
  hostname local-node
  ip link set lo up
  # Without a MAC address of its own, it takes its links' lowest. Each change would cut pods off for up to a minute.
  ip link add cni0 address 02:00:00:00:01:00 type bridge
  ip addr add "$CONTROL_PLANE_IP/22" dev cni0
  ip link set cni0 up promisc on
  ip route add 10.96.0.0/16 dev cni0
  sysctl -qw net.ipv4.ip_forward=1 net.bridge.bridge-nf-call-iptables=1
}

start_control_plane() {
  local extra_flags
  mapfile -t extra_flags <api-server-flags
  # Only a kept cluster must outlast a power failure.
  supervise etcd --data-dir etcd --logger zap --unsafe-no-fsync="$([[ $CLUSTER_KEPT == true ]] && echo false || echo true)"
  supervise kube-apiserver --etcd-servers=http://127.0.0.1:2379 --secure-port="$CLUSTER_PORT" \
    --advertise-address="$CONTROL_PLANE_IP" --service-cluster-ip-range=10.96.0.0/16 \
    --tls-cert-file=pki/server.crt --tls-private-key-file=pki/server.key \
    --token-auth-file=pki/tokens.csv --authorization-mode=RBAC \
    --enable-admission-plugins=OwnerReferencesPermissionEnforcement \
    --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file=pki/service-account.key --service-account-signing-key-file=pki/service-account.key \
    --kubelet-preferred-address-types=InternalIP "${extra_flags[@]}"
  start socat UNIX-LISTEN:api.sock,fork,backlog=512 "TCP:127.0.0.1:$CLUSTER_PORT,nodelay"
  await kubectl get --raw /readyz
  supervise kube-controller-manager --kubeconfig=kubeconfig --leader-elect=false --secure-port=0 \
    --service-account-private-key-file=pki/service-account.key --root-ca-file=pki/server.crt \
    --kube-api-qps=5000 --kube-api-burst=5000 --flex-volume-plugin-dir="$DIR/plugins"
  await kubectl get serviceaccount default
}

# Gives every claim of an existing class a local volume. Like a fresh ext4 disk, it holds lost+found. With several
# nodes it is on the one that the scheduler has chosen for its pod, as on kind.
provision_volumes() {
  local columns=:.metadata.namespace,:.metadata.name,:.metadata.uid,:.spec.storageClassName,:.spec.resources.requests.storage
  kubectl get pvc -A --watch --no-headers -o "custom-columns=$columns,:.metadata.annotations.volume\.kubernetes\.io/selected-node" |
    while read -r namespace name uid class size node; do
      ((CLUSTER_NODES > 1)) || node=local-node
      [[ $node != '<none>' ]] || continue
      [[ ! -d volumes/$uid ]] || continue
      [[ $class == standard ]] || kubectl get storageclass "$class" >/dev/null || continue
      mkdir -p "volumes/$uid/lost+found"
      kubectl create -f - <<END
apiVersion: v1
kind: PersistentVolume
metadata: {name: pvc-$uid}
spec:
  storageClassName: $class
  capacity: {storage: $size}
  accessModes: [ReadWriteOnce]
  claimRef: {namespace: $namespace, name: $name, uid: $uid}
  local: {path: $DIR/volumes/$uid}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [$node]}]}]}}
END
    done
}

reclaim_volumes() {
  kubectl get pv --watch --no-headers -o custom-columns=:.metadata.name,:.status.phase |
    while read -r name phase; do
      [[ $phase == Released && -d volumes/${name#pvc-}/lost+found ]] || continue
      # The empty folder stays, so that a late event for the claim makes no second volume.
      find "volumes/${name#pvc-}" -mindepth 1 -delete || true
      kubectl delete pv "$name" --wait=false --ignore-not-found
    done
}

start_storage() {
  local provisioner=kubernetes.io/no-provisioner mode=Immediate
  # The scheduler names a node only for a class that has a provisioner.
  if ((CLUSTER_NODES > 1)); then provisioner=delivion.io/local-folders mode=WaitForFirstConsumer; fi
  kubectl apply --server-side -f - <<END
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
provisioner: $provisioner
volumeBindingMode: $mode
allowVolumeExpansion: true
END
  supervise provision_volumes
  supervise reclaim_volumes
}

start_dns() {
  cat >Corefile <<END
.:53 {
  kubernetes cluster.local in-addr.arpa {
    kubeconfig "$DIR/kubeconfig" berth-local
    ttl 1
  }
}
END
  supervise coredns -conf Corefile
}

# Boots node N, and boots it again whenever it has ended, unless its folder has the file `off`.
keep_worker() {
  local name=node-$1 address=10.244.0.$((10 + $1))
  mkdir -p "nodes/$name/logs"
  sed "s/127.0.0.1/$CONTROL_PLANE_IP/" kubeconfig >"nodes/$name/kubeconfig"
  ip route add "10.244.$1.0/24" via "$address"
  while true; do
    ip netns add "$name"
    # The same MAC address at each boot keeps the neighbours' ARP entries valid.
    ip link add "$name" master cni0 up type veth peer name eth0 address "02:00:00:00:00:0$1" netns "$name"
    nsenter "--net=/run/netns/$name" unshare --mount --pid --uts --ipc --fork --kill-child --mount-proc \
      bash "$HERE/worker.sh" "$DIR/nodes/$name" "$1" &
    echo $! >"nodes/$name/pid"
    wait $! || true
    ip link del "$name"
    ip netns del "$name"
    while sleep 0.2 && [[ -e nodes/$name/off ]]; do :; done
  done
}

start_nodes() {
  local index names=(local-node)
  if ((CLUSTER_NODES == 1)); then
    start_runtime 10.244.0.0/22
    wait "$control_plane"
    start_kubelet "$CONTROL_PLANE_IP"
  else
    mapfile -t names < <(seq -f node-%g "$CLUSTER_NODES")
    for index in $(seq "$CLUSTER_NODES"); do keep_worker "$index" & done
    wait "$control_plane"
  fi
  supervise kube-scheduler --kubeconfig=kubeconfig --leader-elect=false --secure-port=0
  # The control plane needs Services too. Where it is no node, kube-proxy would wait 30 s for one of its name.
  start_proxy "--hostname-override=${names[0]}"
  start_dns
  start_storage
  await kubectl wait --for=condition=Ready node "${names[@]}" --timeout=1s
}

set_up_network
if [[ $CLUSTER_PODS == true ]]; then isolate; fi
start_control_plane &
control_plane=$!
if [[ $CLUSTER_PODS == true ]]; then start_nodes; else wait "$control_plane"; fi
touch ready
while true; do sleep 3600; done
