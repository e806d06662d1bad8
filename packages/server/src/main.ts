import { createLogger, messageOf } from '@berth/kube';
import { readConfig } from './config.ts';
import { publishHandlers } from './handlers.ts';
import { startRuntime } from './runtime.ts';

const SHUTDOWN_MS = 15_000;

function fail(error: unknown): never {
  console.error(messageOf(error).split('\n')[0]);
  process.exit(1);
}

async function run(): Promise<void> {
  const config = readConfig(process.env);
  const log = createLogger(config.logLevel);
  const runtime = await startRuntime(config, log);
  publishHandlers(runtime.handlers);

  let stopping: Promise<never> | undefined;
  const stop = (): void => {
    setTimeout(() => fail('Berth did not stop in time.'), SHUTDOWN_MS);
    stopping ??= runtime.stop().then(() => process.exit(0), fail);
  };
  process.on('SIGTERM', stop).on('SIGINT', stop);
}

/** Exits when it can't start: Next would stay up, and answer 500 for ever. */
export function main(): Promise<void> {
  return run().catch(fail);
}
