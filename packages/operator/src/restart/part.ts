import { type Application, GROUP, MASK, names } from '@berth/application';
import type { Secret } from '@berth/kube';
import { encode, keyedHash, ownedBy, type Part } from '@berth/plan';
import { type Hashes, RestartObserver } from './observer.ts';

/** On the pod template: a keyed hash of the content of all that it names. */
const CONTENT = `${GROUP}/named-content`;

function renderHashes(app: Application, { salt, hashes }: Hashes): Secret {
  const data = encode({ salt, hashes: JSON.stringify(hashes) });
  return ownedBy(app, 'restart', {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: names(app.name).restartHashes },
    data,
  });
}

export const restartPart: Part<Hashes | undefined> = {
  condition: 'RestartReady',
  components: ['restart'],
  observer: (context) => new RestartObserver(context),
  assume: ({ restartOnChange }) => (restartOnChange ? { salt: MASK, hashes: {} } : undefined),
  plan: (app, observed) => ({
    sequences: observed ? [[{ object: renderHashes(app, observed), quiet: true }]] : [],
    report: () => ({ binding: observed && { annotations: { [CONTENT]: keyedHash(observed.salt, observed.hashes) } } }),
  }),
  effects: (before, { app: { restartOnChange } }) => [
    !!restartOnChange !== !!before?.app.restartOnChange &&
      `Pods ${restartOnChange ? 'restart' : 'no longer restart'} when a Secret or ConfigMap that they name changes.`,
  ],
};
