import { type Application, MAX_CLUSTER_SIZE, names } from '@berth/application';
import type { Role, RoleBinding, ServiceAccount } from '@berth/kube';
import { ownedBy } from '@berth/plan';
import { memberName } from '../layout.ts';
import { PATRONI_KEYS, patroniMapName } from './patroni-state.ts';

const RBAC = 'rbac.authorization.k8s.io';

/**
 * The members may change only their pods and Patroni's ConfigMaps, and create nothing, so none can recreate purged
 * state.
 */
export function renderAccess(app: Application): [ServiceAccount, Role, RoleBinding] {
  const name = names(app.name).database;
  const annotations = app.database.pod?.serviceAccountAnnotations;
  const members = Array.from({ length: MAX_CLUSTER_SIZE }, (_, ordinal) => memberName(app, ordinal));
  const store = PATRONI_KEYS.map((key) => patroniMapName(app, key));
  return [
    ownedBy(app, 'database', { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, annotations } }),
    ownedBy(app, 'database', {
      apiVersion: `${RBAC}/v1`,
      kind: 'Role',
      metadata: { name },
      rules: [
        { apiGroups: [''], resources: ['pods', 'configmaps'], verbs: ['list', 'watch'] },
        { apiGroups: [''], resources: ['pods'], verbs: ['get', 'patch'], resourceNames: members },
        { apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'patch', 'update'], resourceNames: store },
      ],
    }),
    ownedBy(app, 'database', {
      apiVersion: `${RBAC}/v1`,
      kind: 'RoleBinding',
      metadata: { name },
      roleRef: { apiGroup: RBAC, kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace: app.namespace }],
    }),
  ];
}
