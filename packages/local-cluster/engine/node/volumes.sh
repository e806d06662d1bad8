# shellcheck shell=bash
# Stands in for kind's local-path-provisioner. Each node serves the claims that the scheduler has given it.

VOLUMES=/var/local-path-provisioner

as_node() { [[ -s /etc/kubernetes/kubelet.conf ]] && kubectl --kubeconfig /etc/kubernetes/kubelet.conf "$@"; }

provision_volumes() {
  local namespace name uid class size node type
  local columns=:.metadata.namespace,:.metadata.name,:.metadata.uid,:.spec.storageClassName,:.spec.resources.requests.storage
  as_node get pvc -A --watch --no-headers -o "custom-columns=$columns,:.metadata.annotations.volume\.kubernetes\.io/selected-node" |
    while read -r namespace name uid class size node; do
      [[ $node == "$HOSTNAME" && ! -d $VOLUMES/$uid ]] || continue
      type=$(as_node get storageclass "$class" -o 'jsonpath={.provisioner} {.metadata.annotations.defaultVolumeType}')
      [[ $type == rancher.io/local-path\ * ]] || continue
      type=${type#* }
      install -d -m 0777 "$VOLUMES/$uid"
      as_node create -f - <<END || rmdir "$VOLUMES/$uid"
{"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "pvc-$uid"}, "spec": {
  "storageClassName": "$class", "capacity": {"storage": "$size"}, "accessModes": ["ReadWriteOnce"],
  "claimRef": {"namespace": "$namespace", "name": "$name", "uid": "$uid"}, "${type:-hostPath}": {"path": "$VOLUMES/$uid"},
  "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [
    {"key": "kubernetes.io/hostname", "operator": "In", "values": ["$node"]}]}]}}}}
END
    done
}

reclaim_volumes() {
  local name phase
  as_node get pv --watch --no-headers -o custom-columns=:.metadata.name,:.status.phase |
    while read -r name phase; do
      [[ $phase == Released && -d $VOLUMES/${name#pvc-} ]] || continue
      # The empty folder stays, so that a late event for the claim makes no second volume.
      find "$VOLUMES/${name#pvc-}" -mindepth 1 -delete || true
      as_node delete pv "$name" --wait=false --ignore-not-found
    done
}
