import type { Server } from 'node:net';
import { execa } from 'execa';
import { NODE_IMAGE, pull } from './docker-images.ts';
import { LocalClusterError } from './driver.ts';
import { listen } from './ports.ts';

// It ends with its standard input, and so with this process.
const LISTENER = `
  const [port, host, hostPort] = process.argv.slice(1);
  const pass = (socket) => stream.pipeline(socket, net.connect(hostPort, host), socket, () => socket.destroy());
  net.createServer({ noDelay: true }, pass).listen(port, () => console.log('listening on', port));
  process.stdin.on('end', process.exit).resume();`;

/** Makes `relay` listen, and gives the address and port at which the node's container reaches it. */
async function listenForNode(relay: Server, container: string, gateway: string): Promise<[string, number]> {
  try {
    return [gateway, await listen(relay, 0, gateway)];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRNOTAVAIL') throw error;
  }
  // The engine is in a virtual machine, as with Docker Desktop on any system, which passes this name on to loopback.
  const lookUp = ['exec', container, 'getent', 'ahostsv4', 'host.docker.internal'];
  const [address] = (await execa('docker', lookUp, { reject: false })).stdout.split(' ');
  if (address) return [address, await listen(relay)];
  throw new LocalClusterError(
    `The node can't reach this machine: Docker's gateway ${gateway} is not here, and host.docker.internal is unknown.`,
  );
}

/** `Driver.bridge` for a kind node: a relay, in a container that shares the node's network. */
export async function bridgeFromKind(
  node: { container: string; gateway: string },
  port: number,
  relay: Server,
): Promise<() => Promise<void>> {
  const target = await listenForNode(relay, node.container, node.gateway);
  await pull(NODE_IMAGE, {});
  const run = ['run', '--rm', '--interactive', '--network', `container:${node.container}`, NODE_IMAGE];
  const listener = execa('docker', [...run, 'node', '-e', LISTENER, ...[port, ...target].map(String)], {
    reject: false,
  });
  const close = async (): Promise<void> => {
    listener.stdin.end();
    await listener;
  };
  const greeting = await new Promise<string>((resolve) => {
    listener.stdout.once('data', (chunk) => resolve(String(chunk)));
    void listener.then(({ stderr }) => resolve(stderr));
  });
  if (greeting.includes('listening on')) return close;
  await close();
  throw new LocalClusterError(`The node can't listen on port ${port}: ${greeting.trim()}`);
}
