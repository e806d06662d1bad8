import { dnsLabel, objectName } from '@berth/application';
import { kinds, pathOf } from '@berth/kube';
import { z } from 'zod';
import { rightTo } from '../access/rights.ts';
import type { User } from '../access/user.ts';
import { assertNotExpired } from '../access/users.ts';
import { signedOut } from '../errors.ts';
import type { Credential } from '../services.ts';
import { type LogLine, logLines } from './log-lines.ts';

export const logSource = z.object({ pod: objectName, container: dnsLabel, previous: z.boolean().default(false) });

export const logQuery = logSource.extend({
  tailLines: z.int().min(1).max(10_000).default(500),
  since: z.iso.datetime({ offset: true }).optional(),
});

type LogQuery = z.infer<typeof logQuery> & { namespace: string };

const RECHECK_MS = 2000;

/** Opens the log before it returns the lines, so that a failure to open it is the procedure's own error. */
export async function followLog(
  { user, credential }: { user: User; credential: Credential },
  { namespace, pod, container, previous, tailLines, since }: LogQuery,
  signal: AbortSignal | undefined,
): Promise<AsyncGenerator<LogLine[]>> {
  const response = await user.client.stream({
    path: pathOf(kinds.pod, { namespace, name: pod }, 'log'),
    query: {
      container,
      previous,
      tailLines,
      sinceTime: since?.replace(/\.\d+/, ''),
      follow: !previous,
      timestamps: true,
    },
    silenceMs: 0,
    signal,
  });

  // Kubernetes authorizes a stream only when it opens.
  const recheck = async (): Promise<void> => {
    assertNotExpired(credential);
    if (await credential.isSignedOut?.()) throw signedOut();
    await user.require({ ...rightTo('logs', { namespace }), name: pod });
  };
  const timer = setInterval(() => void recheck().catch((error: Error) => response.destroy(error)), RECHECK_MS);
  response.on('close', () => clearInterval(timer)).setEncoding('utf8');

  return (async function* () {
    try {
      yield* logLines(response);
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
  })();
}
