# shellcheck shell=bash
# Runs a script in namespaces and a cgroup of its own, named $GROUP, and removes every trace of them.

# On cgroup v1 the group nests under the caller's. On v2 a group with processes can't have children with limits.
cgroup_folders() {
  local controller path
  if [[ -f /sys/fs/cgroup/cgroup.controllers ]]; then
    echo "/sys/fs/cgroup/$GROUP"
    return
  fi
  while IFS=: read -r _ controller path; do
    if [[ -n $controller ]]; then echo "/sys/fs/cgroup/${controller#name=}${path%/}/$GROUP"; fi
  done </proc/self/cgroup
}

join_cgroups() {
  local folder setting
  for folder in $(cgroup_folders); do
    mkdir -p "$folder"
    for setting in cpuset.cpus cpuset.mems; do
      if [[ -f $folder/cpuset.effective_cpus ]]; then cat "$folder/../$setting" >"$folder/$setting"; fi
    done
    # The whole group competes for the processors as eight processes would.
    if [[ -f $folder/cpu.shares ]]; then echo 8192 >"$folder/cpu.shares"; fi
    echo "$BASHPID" >"$folder/cgroup.procs"
  done
}

start_in_namespaces() {
  (
    join_cgroups
    exec unshare --net --mount --pid --uts --ipc --cgroup --fork --kill-child --mount-proc bash "$@"
  ) &
  namespaces=$!
}

end_namespaces() {
  local folder
  # Ending the first process of a PID namespace ends every other, and releases every mount.
  kill -KILL "$(pgrep -P "$namespaces")" 2>/dev/null || kill -KILL "$namespaces"
  for folder in $(cgroup_folders); do
    # A frozen container takes no signal.
    find "$folder" -name freezer.state -exec sh -c 'echo THAWED >"$1"' - {} \;
  done
  wait "$namespaces"
  for folder in $(cgroup_folders); do find "$folder" -depth -type d -delete; done
}
