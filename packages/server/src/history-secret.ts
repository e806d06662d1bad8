import { randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { type Logger, messageOf } from '@berth/kube';
import type { Config } from './config.ts';

/** The HMAC key for the history's fingerprints. It must outlast a restart, and be the same on every replica. */
export async function historySecret({ auth, dataDir }: Config, log: Logger): Promise<string | undefined> {
  if (auth.mode === 'kubernetes') return auth.sessionSecret;
  const file = path.join(dataDir, 'history.key');
  const stored = await readFile(file, 'utf8').catch(() => '');
  if (stored) return stored;
  try {
    const secret = randomBytes(32).toString('hex');
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await writeFile(file, secret, { mode: 0o600 });
    return secret;
  } catch (error) {
    log.warn({ error: messageOf(error) }, "could not store the history's key, so it ends with this process");
    return undefined;
  }
}
