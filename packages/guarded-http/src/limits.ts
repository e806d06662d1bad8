/** docs/secrets.md states each of these. */
export const HTTP_LIMITS = {
  /** Of a body, before and after decompression. */
  bytes: 1024 * 1024,
  timeoutMs: 10_000,
  redirects: 5,
} as const;
