import { names } from '@berth/application';
import { askPod, isKubeError, type KubeClient, type ObjectRef } from '@berth/kube';

export const REDIS_PORT = 6379;
/** It needs no password, and may only ask for figures. */
export const REDIS_MONITOR = 'berth';

export interface RedisFigures {
  usedBytes: number;
  maxBytes: number;
  keys: number;
  clients: number;
  evictedKeys: number;
  /** It can't write to its volume, and so refuses writes. */
  isWriteFailing: boolean;
}

/** From the server itself, through the API server. A string says why there are none. */
export async function readRedisFigures(
  client: KubeClient,
  { namespace, name }: ObjectRef,
): Promise<RedisFigures | string> {
  // The second login's answer marks the end. PING would be refused while the server loads, or can't write.
  const login = `AUTH ${REDIS_MONITOR} none\r`;
  const request = `${login}\nINFO\r\n${login}`;
  try {
    const info = await askPod(
      client,
      { namespace, name: `${names(name).redis}-0` },
      { port: REDIS_PORT, request, end: '\r\n\r\n+OK', mostBytes: 1 << 17, timeoutMs: 5000 },
    );
    const field = (key: string): number => Number(new RegExp(`^${key}:(\\d+)`, 'm').exec(info)?.[1] ?? 0);
    return {
      // As the server counts it against its limit.
      usedBytes: field('used_memory') - field('mem_not_counted_for_evict'),
      maxBytes: field('maxmemory'),
      keys: info.matchAll(/^db\d+:keys=(\d+)/gm).reduce((sum, [, count]) => sum + Number(count), 0),
      clients: field('connected_clients') - 1,
      evictedKeys: field('evicted_keys'),
      isWriteFailing: /^aof_last_(write|bgrewrite)_status:err/m.test(info),
    };
  } catch (error) {
    return isKubeError(error, 403)
      ? 'Reading them takes the right to get and create pods/portforward.'
      : "It doesn't answer.";
  }
}
