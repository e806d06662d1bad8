# shellcheck shell=bash
# What makes a set of namespaces a node. Its state is in the working directory.

CONTROL_PLANE_IP=10.244.0.1
if [[ -f /sys/fs/cgroup/cgroup.controllers ]]; then CGROUPS=v2; else CGROUPS=v1; fi

# kubelet would change these for the whole machine, so it gets files that have the values.
fake_kernel_settings() {
  local path setting
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    path=/run/$(basename "${setting%=*}")
    echo "${setting#*=}" >"$path"
    mount --bind "$path" "/proc/sys/${setting%=*}"
  done
}

# Keeps the runtime's state away from the host.
isolate_mounts() {
  local path
  mount --make-rshared /
  mount -t tmpfs tmpfs /run
  mount -t sysfs sysfs /sys
  for path in /var/lib/cni /var/lib/kubelet /var/log; do
    mkdir -p "$path" "host$path"
    mount --bind "host$path" "$path"
  done
  fake_kernel_settings
}

# Together the pods get half of the memory, 20,000 threads, and no more processor time than the control plane.
pod_memory_limit() { awk -v nodes="$CLUSTER_NODES" '/^MemTotal/ {printf "%.0f\n", $2 * 512 / nodes}' /proc/meminfo; }
pod_thread_limit() { echo $((20000 / CLUSTER_NODES)); }

mount_cgroup_v1() {
  local controller path
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controller _; do
    [[ -n $controller ]] || continue
    path=/sys/fs/cgroup/${controller#name=}
    mkdir "$path"
    [[ $controller == name=* ]] && controller=none,$controller
    mount -t cgroup -o "$controller" cgroup "$path"
    case ,$controller, in
      *,cpu,*) mkdir -p "$path/k8s.io" && echo 4096 >"$path/k8s.io/cpu.shares" ;;
      *,memory,*) mkdir -p "$path/k8s.io" && pod_memory_limit >"$path/k8s.io/memory.limit_in_bytes" ;;
      *,pids,*) mkdir -p "$path/k8s.io" && pod_thread_limit >"$path/k8s.io/pids.max" ;;
    esac
  done </proc/self/cgroup
}

# A v2 group hands controllers down only while it holds no process itself, so this runs before anything is started.
mount_cgroup_v2() {
  local root=/sys/fs/cgroup controller
  mount -t cgroup2 cgroup2 $root
  mkdir -p $root/system $root/k8s.io
  echo $$ >$root/system/cgroup.procs
  for controller in cpu cpuset memory pids; do
    echo "+$controller" >$root/cgroup.subtree_control ||
      { echo "the cgroup controller $controller is not delegated" && return 1; }
  done
  pod_memory_limit >$root/k8s.io/memory.max
  pod_thread_limit >$root/k8s.io/pids.max
}

mount_cgroups() { if [[ $CGROUPS == v2 ]]; then mount_cgroup_v2; else mount_cgroup_v1; fi; }

isolate() {
  isolate_mounts
  mount_cgroups
}

write_node_config() {
  mkdir -p cni
  cat >cni/10-bridge.conflist <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true, "hairpinMode": true,
  "ipam": {"type": "host-local", "subnet": "$1", "routes": [{"dst": "0.0.0.0/0"}]}}]}
END
  cat >containerd.toml <<END
version = 2
root = "$PWD/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:1"
  restrict_oom_score_adj = true
  disable_apparmor = true
  cni = { bin_dir = "/usr/lib/cni", conf_dir = "$PWD/cni" }
END
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
clusterDNS: [$CONTROL_PLANE_IP]
clusterDomain: cluster.local
resolvConf: ""
cgroupsPerQOS: false
# Without a cgroup per pod, kubelet panics in a resize, also in one that it starts by itself (kubernetes#137993).
featureGates: {InPlacePodVerticalScaling: false}
enforceNodeAllocatable: []
oomScoreAdj: 0
failSwapOn: false
maxPods: 500
kubeAPIQPS: 500
kubeAPIBurst: 500
syncFrequency: 5s
serializeImagePulls: false
evictionHard: {memory.available: 100Mi}
imageGCHighThresholdPercent: 100
volumePluginDir: $PWD/plugins
END
}

# Layers never change, so on one file system all nodes share their files. containerd's databases do change.
copy_images() {
  local source=$CLUSTER_CACHE/images/containerd how=--reflink=auto
  if [[ $(stat -c %m "$source") == "$(stat -c %m .)" ]]; then how=--link; fi
  rm -rf containerd
  cp -a "$how" "$source" containerd
  (cd "$source" && cp --parents --remove-destination ./*/*.db "$OLDPWD/containerd")
  touch imported
}

# The argument is the pods' subnet.
start_runtime() {
  write_node_config "$1"
  [[ -e imported ]] || copy_images
  start containerd --config containerd.toml
  await ctr version
}

start_kubelet() { supervise kubelet --kubeconfig=kubeconfig --config=kubelet.yaml --node-ip="$1"; }

start_proxy() {
  supervise kube-proxy --kubeconfig=kubeconfig --cluster-cidr=10.244.0.0/16 --oom-score-adj=0 \
    --conntrack-max-per-core=0 --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0 "$@"
}
