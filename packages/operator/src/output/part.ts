import { type Application, names } from '@berth/application';
import type { Secret } from '@berth/kube';
import { ownedBy, type Part, type Values } from '@berth/plan';
import { OutputObserver, type Outputs } from './observer.ts';

/** A Secret, since whoever may read ConfigMaps need not be allowed to read logs. */
const render = (app: Application, data: Values): Secret =>
  ownedBy(app, 'output', { apiVersion: 'v1', kind: 'Secret', metadata: { name: names(app.name).output }, data });

/** Keeps what failed containers have printed, since a rollback or a restart takes their logs away. */
export const outputPart: Part<Outputs> = {
  condition: 'OutputReady',
  components: ['output'],
  observer: (context) => new OutputObserver(context),
  assume: () => ({ data: {} }),
  plan(app, { data, isForbidden }) {
    const secret = Object.keys(data).length > 0 ? render(app, data) : undefined;
    return {
      // A quota without room for it must not stall the Application.
      sequences: secret ? [[{ object: secret, quiet: true, isOptional: true }]] : [],
      report: (results) => {
        const { live, failure } = secret ? results(secret) : {};
        const kept = Object.keys(live?.data ?? {}).sort();
        const why = isForbidden ? 'Berth may not get pods/log.' : failure?.state === 'stalled' && failure.message;
        return {
          degraded: why
            ? [{ reason: 'OutputNotKept', message: `A failed container's output can't be kept. ${why}` }]
            : [],
          status: { outputs: kept.length > 0 ? kept : undefined },
        };
      },
    };
  },
  effects: () => [],
};
