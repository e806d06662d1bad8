export const REDIS = {
  RedisStarting: ["Redis's pod is starting, or loading its data."],
} as const;
