import type { TestNamespace } from '@berth/testing';

/** An Application that the `restricted` Pod Security level admits. Its image must have psql. */
export function shop(spec: object = {}, name = 'shop', image = 'ghcr.io/zalando/spilo-17:4.0-p3') {
  const container = {
    name: 'app',
    image,
    command: ['sleep', 'infinity'],
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  };
  const securityContext = { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: 'RuntimeDefault' } };
  const template = { spec: { terminationGracePeriodSeconds: 0, securityContext, containers: [container] } };
  return { apiVersion: 'delivion.io/alpha1', kind: 'Application', metadata: { name }, spec: { template, ...spec } };
}

export function inApp(ns: TestNamespace, script: string, name = 'shop') {
  return ns.exec(`deployment/${name}`, 'sh', '-c', script);
}

export function sql(ns: TestNamespace, statement: string, name = 'shop') {
  return inApp(ns, `psql "$DATABASE_URL" -qAtc "${statement}"`, name);
}

/** A tRPC query, as a script would make it. */
export async function query(url: string, token: string, procedure: string, input: object = {}) {
  const address = `${url}/api/trpc/${procedure}?input=${encodeURIComponent(JSON.stringify(input))}`;
  const response = await fetch(address, { headers: { authorization: `Bearer ${token}` } });
  if (!response.ok) throw new Error(`${procedure} answered ${response.status}: ${await response.text()}`);
  return (await response.json()).result.data;
}
