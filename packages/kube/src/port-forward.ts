import { on, once } from 'node:events';
import { WebSocket } from 'ws';
import type { KubeClient } from './client.ts';
import { KubeError } from './error.ts';
import { kinds, pathOf } from './kinds.ts';
import type { ObjectRef } from './object.ts';

export interface Exchange {
  port: number;
  request: string;
  /** What ends the answer. Default: its first line. */
  end?: string;
  mostBytes: number;
  timeoutMs: number;
}

// A message's first byte is its channel, and each channel starts with the port's number.
const PROTOCOL = 'v4.channel.k8s.io';
const [DATA, ERROR] = [0, 1];
const PORT_BYTES = 2;

/** Sends a request to a port on a pod's loopback, and gives the answer. It uses the client's own login. */
export async function askPod(
  client: KubeClient,
  pod: ObjectRef,
  { port, request, end = '\n', mostBytes, timeoutMs }: Exchange,
): Promise<string> {
  const signal = AbortSignal.timeout(timeoutMs);
  const { server, ...options } = await client.credentials.endpoint();
  const url = `${server.href.replace(/\/$/, '')}${pathOf(kinds.pod, pod, 'portforward')}?ports=${port}`;
  const socket = new WebSocket(url, PROTOCOL, { ...options, maxPayload: mostBytes });
  // Ending a handshake early is reported as an error too.
  socket.on('error', () => undefined);
  socket.on('unexpected-response', (_, { statusCode = 0 }) =>
    socket.emit('error', new KubeError(statusCode, { message: `The port forward was answered with ${statusCode}.` })),
  );
  try {
    // The first messages can come with the handshake, and are then emitted before an `await` of it resumes.
    const messages = on(socket, 'message', { signal, close: ['close'] }) as AsyncIterable<[Buffer]>;
    await once(socket, 'open', { signal });
    socket.send(Buffer.concat([Buffer.of(DATA), Buffer.from(`${request}\n`)]));
    let received = Buffer.alloc(0);
    for await (const [message] of messages) {
      if (message[0] === ERROR && message.length > 1 + PORT_BYTES) break;
      if (message[0] === DATA) received = Buffer.concat([received, message.subarray(1)]);
      if (received.length > mostBytes) throw new Error(`${pod.name} answered with more than ${mostBytes} bytes.`);
      if (received.includes(end, PORT_BYTES)) return received.subarray(PORT_BYTES).toString();
    }
    throw new Error(`${pod.name} doesn't answer on port ${port}.`);
  } finally {
    socket.terminate();
  }
}
