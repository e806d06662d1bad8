// The least that an operator does, in a process of its own: it posts a prepared Deployment for each new Application.
import { createInterface } from 'node:readline';
import { Api } from '@berth/testing';

const [kubeconfig, namespace, placeholder, template] = process.argv.slice(2);
const api = new Api(kubeconfig);
const applications = await api.path('application', namespace);
const deployments = await api.path('deployment', namespace);
const { resourceVersion } = (await api.request('GET', `${applications}?limit=1`)).metadata;
const events = await api.open('GET', `${applications}?watch=true&resourceVersion=${resourceVersion}`);
process.send?.('watching');
for await (const line of createInterface(events)) {
  const { type, object } = JSON.parse(line);
  if (type === 'ADDED')
    await api.request('POST', deployments, JSON.parse(template.replaceAll(placeholder, object.metadata.name)));
}
