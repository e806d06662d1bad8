import { type Application, names, selectorLabels } from '@berth/application';
import type { PodDisruptionBudget } from '@berth/kube';
import { ownedBy } from '@berth/plan';
import { JOINING_LABEL } from '../layout.ts';

/**
 * A joining member counts as missing, so no other can be evicted until a standby is synchronous again. The members
 * keep that label themselves: a budget that Berth opened and closed would block every drain while Berth is away.
 */
export function renderDisruptionBudget(app: Application): PodDisruptionBudget {
  return ownedBy(app, 'database', {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: names(app.name).database },
    spec: {
      maxUnavailable: 1,
      // By default a broken database with one member could never be evicted.
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
      selector: {
        matchLabels: selectorLabels(app.name, 'database'),
        matchExpressions: [{ key: JOINING_LABEL, operator: 'DoesNotExist' }],
      },
    },
  });
}
