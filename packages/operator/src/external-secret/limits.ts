/** docs/secrets.md states each of these. */
export const LIMITS = {
  /** Of all keys and values together, which is Kubernetes' own limit. */
  bytes: 1024 * 1024,
  depth: 32,
  /** In the whole document, with aliases expanded. */
  values: 20_000,
  aliases: 100,
  keys: 2000,
} as const;
