// The least that an operator does, in a process of its own: it posts prepared objects for each new Application.
import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Api, type Json } from '@berth/testing';

const [kubeconfig, namespace, placeholder, template] = process.argv.slice(2);
// Fewer connections leave more of the API server to the controller manager, and more only add handshakes.
const api = new Api(kubeconfig, { maxSockets: 64 });
const paths: string[] = [];
for (const { kind } of JSON.parse(template)) paths.push(await api.path(kind, namespace));

async function watch(path: string) {
  const { resourceVersion } = (await api.request('GET', `${path}?limit=1`)).metadata;
  return api.open('GET', `${path}?watch=true&resourceVersion=${resourceVersion}`);
}

async function createChildren({ apiVersion, kind, metadata: { name, uid }, spec }: Json): Promise<void> {
  if (spec.externalsecret) await text((await once(get(spec.externalsecret), 'response'))[0]);
  const ownerReferences = [{ apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true }];
  const children: Json[] = JSON.parse(template.replaceAll(placeholder, name));
  await Promise.all(
    children.map((child, index) =>
      api.request('POST', paths[index], { ...child, metadata: { ...child.metadata, ownerReferences } }),
    ),
  );
}

// An operator must watch what it makes. This one doesn't even parse the events.
for (const path of new Set(paths)) (await watch(path)).resume();
const events = await watch(await api.path('application', namespace));
process.send?.('watching');
for await (const line of createInterface(events)) {
  const { type, object } = JSON.parse(line);
  if (type === 'ADDED') void createChildren(object);
}
throw new Error('The watch of Applications has ended');
