export const REDIS = {
  RedisStarting: ["Redis's pod is starting, or loading its data."],
  RedisAlmostFull: [
    'Redis has used 85% of its `memory`. It evicts nothing, so at 100% it refuses writes.',
    'Raise `memory`, or work the queue off. For a cache, set `cache: true`.',
  ],
  RedisDiskFull: [
    "Redis can't write to its volume, or has ended for that in the last ten minutes.",
    'Raise its `disksize`, to at least three times its `memory`.',
  ],
} as const;
