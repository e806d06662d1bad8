import { ACTIONS, API_VERSION, KIND } from '../metadata.ts';
import { COMPOSITION } from './composition.ts';

export const USAGE = { configMap: 'berth-usage', key: 'application' } as const;

export const USAGE_TEXT = `An Application runs a pod template as a Deployment, with a Service when a container declares a port.
It can bring its own Postgres cluster, and turn a JSON, YAML or dotenv document into a Secret.

  apiVersion: ${API_VERSION}
  kind: ${KIND}
  metadata: {name: shop}
  spec:
    replicas: 2
    database: true
    externalsecret: https://secrets.example/shop.json
    template:
      spec:
        containers:
          - {name: web, image: nginx:1.27, ports: [{containerPort: 80}]}

With a database, every container gets DATABASE_URL and the PG* and POSTGRES_* variables.
The document's keys become variables, and files under /external-secret.
The database's data outlives the Application unless database.spec.deletionPolicy is Delete.

It can make: ${COMPOSITION.join(', ')}.

Each value of one of these annotations triggers its action once, and status.requests has the outcome:
  ${ACTIONS.restart}      restart the pods
  ${ACTIONS.refresh}      fetch the external secret
  ${ACTIONS.backup}       dump the database
  ${ACTIONS.switchover}   make a standby the primary

Wait for it:  kubectl wait --for=condition=Ready applications.delivion.io/shop
Every field:  kubectl explain applications.delivion.io --recursive
`;

/** With no namespace, so that it lands in the current one. */
export function usageConfigMap(): object {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: USAGE.configMap },
    data: { [USAGE.key]: USAGE_TEXT },
  };
}
