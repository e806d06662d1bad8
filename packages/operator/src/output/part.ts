import { type Application, names } from '@berth/application';
import type { Secret } from '@berth/kube';
import { ownedBy, type Part, type Values } from '@berth/plan';
import { OutputObserver } from './observer.ts';

/** A Secret, since whoever may read ConfigMaps need not be allowed to read logs. */
const render = (app: Application, data: Values): Secret =>
  ownedBy(app, 'output', { apiVersion: 'v1', kind: 'Secret', metadata: { name: names(app.name).output }, data });

/** Keeps what failed containers have printed, since a rollback or a restart takes their logs away. */
export const outputPart: Part<Values> = {
  condition: 'OutputReady',
  components: ['output'],
  observer: (context) => new OutputObserver(context),
  assume: () => ({}),
  plan(app, data) {
    const secret = Object.keys(data).length > 0 ? render(app, data) : undefined;
    return {
      // A quota without room for it must not stall the Application.
      sequences: secret ? [[{ object: secret, quiet: true, isOptional: true }]] : [],
      report: (results) => {
        const kept = Object.keys((secret && results(secret).live?.data) ?? {}).sort();
        return { status: { outputs: kept.length > 0 ? kept : undefined } };
      },
    };
  },
  effects: () => [],
};
