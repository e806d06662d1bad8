// Becomes dist/start.mjs. It tells Next's standalone server where to listen; @berth/server does the rest, inside that server.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';

// Left alone, V8's young generation grows to 128 MB, and the old one to four times what is live.
// Only flags at Node's start limit them.
const SMALL_HEAP = ['--max-semi-space-size=8', '--heap-growing-percent=20'];
if (!SMALL_HEAP.every((flag) => process.execArgv.includes(flag))) {
  const { execPath, execArgv, argv } = process;
  // glibc would keep freed memory apart for each thread.
  const smallMalloc = { MALLOC_ARENA_MAX: '2', ...process.env };
  process.execve?.(execPath, [execPath, ...SMALL_HEAP, ...execArgv, ...argv.slice(1)], smallMalloc);
}

const { env } = process;
let host = env.BERTH_HOST?.trim() || '127.0.0.1';
const port = env.BERTH_PORT?.trim() || '3000';

try {
  // Given no host, Node takes :: for both families, or 0.0.0.0 where the kernel has no IPv6.
  const isEveryAddress = host === '::';
  const probe = createServer().listen(Number(port), isEveryAddress ? undefined : host);
  await once(probe, 'listening');
  if (isEveryAddress) host = (probe.address() as AddressInfo).address;
  await once(probe.close(), 'close');
} catch (error) {
  const { code, message } = error as NodeJS.ErrnoException;
  const reason = { EADDRINUSE: 'the port is in use', ERR_SOCKET_BAD_PORT: 'that is not a port' }[code ?? ''] ?? message;
  console.error(`Can't listen on ${host}:${port}: ${reason}.`);
  process.exit(1);
}

// Next changes the working directory.
env.BERTH_DATA_DIR ||= '.berth';
for (const name of ['BERTH_DATA_DIR', 'BERTH_KUBECONFIG', 'KUBECONFIG']) {
  const files = env[name]?.split(path.delimiter).filter(Boolean) ?? [];
  if (files.length > 0) env[name] = files.map((file) => path.resolve(file)).join(path.delimiter);
}

Object.assign(env, {
  HOSTNAME: host,
  PORT: port,
  NEXT_MANUAL_SIG_HANDLE: 'true',
  NEXT_TELEMETRY_DISABLED: '1',
  // Longer than a load balancer keeps an idle connection, so that it never reuses one that we have just closed.
  KEEP_ALIVE_TIMEOUT: '75000',
});

// Standard output is for JSON log lines alone, and Next prints a banner.
console.log = () => {};

await import(new URL('apps/web/server.js', import.meta.url).href);
