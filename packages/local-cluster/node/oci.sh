# shellcheck shell=bash
# Writes OCI image layouts.

# Moves a file into a layout and prints its descriptor.
add_blob() {
  local layout=$1 file=$2 type=$3 digest size
  digest=$(openssl dgst -sha256 -r "$file" | cut -d' ' -f1)
  size=$(stat -c %s "$file")
  mkdir -p "$layout/blobs/sha256"
  mv "$file" "$layout/blobs/sha256/$digest"
  jq -nc --arg type "application/vnd.oci.image.$type" --arg digest "sha256:$digest" --argjson size "$size" \
    '{mediaType: $type, $digest, $size}'
}

# Adds an image of the given layers (a JSON array of descriptors) and settings, and prints its index entry.
add_image() {
  local layout=$1 tag=$2 layers=$3 settings=$4 config
  jq -n --argjson layers "$layers" --argjson settings "$settings" --arg arch "$(dpkg --print-architecture)" \
    --arg path PATH=/usr/local/bin:/usr/lib/postgresql/17/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    '{architecture: $arch, os: "linux", config: ($settings | .Env += [$path, "LC_ALL=C.UTF-8"]),
      rootfs: {type: "layers", diff_ids: [$layers[].digest]}}' >"$layout/blob"
  config=$(add_blob "$layout" "$layout/blob" config.v1+json)
  jq -n --argjson layers "$layers" --argjson config "$config" \
    '{schemaVersion: 2, mediaType: "application/vnd.oci.image.manifest.v1+json", $config, $layers}' >"$layout/blob"
  add_blob "$layout" "$layout/blob" manifest.v1+json |
    jq -c --arg tag "$tag" '.annotations["io.containerd.image.name"] = $tag'
}

write_index() {
  echo '{"imageLayoutVersion": "1.0.0"}' >"$1/oci-layout"
  jq -s '{schemaVersion: 2, manifests: .}' >"$1/index.json"
}
