import { MASK } from '@berth/application';
import { outcomesOf, type Part, request } from '@berth/plan';
import { externalSecretObserver } from './observer.ts';
import { type Observed, planExternalSecret } from './plan.ts';
import { referencedSecrets } from './source/credentials.ts';
import { originOf } from './subscription.ts';

export const externalSecretPart: Part<Observed | undefined> = {
  condition: 'ExternalSecretReady',
  components: ['externalsecret'],
  references: ({ externalsecret }) => referencedSecrets(externalsecret),
  observer: externalSecretObserver,
  assume: () => ({
    hashKey: MASK,
    lastGood: { values: {}, revision: MASK, digest: MASK },
    last: { source: MASK },
    isCurrent: true,
    stored: {},
  }),

  plan: (app, observed) =>
    app.externalsecret && observed
      ? planExternalSecret(app, app.externalsecret, observed)
      : {
          sequences: [],
          report: () => ({
            status: { externalsecret: undefined },
            outcomes: outcomesOf(app, 'refresh', () => request.refused(`${app.name} has no external secret.`)),
          }),
        },

  effects(before, after) {
    const [was, now] = [before?.objects[0]?.kind, after.objects[0]?.kind];
    const [from, to] = [before?.app.externalsecret, after.app.externalsecret];
    if (!to) return [was && `The converted ${was} is removed.`];
    if (!from)
      return [
        `${to.secretRef ? `The Secret ${to.secretRef.name} is copied` : 'The document is fetched'} into a ${now}. New pods wait for its first value.`,
      ];
    return [
      originOf(from) !== originOf(to) && 'The document is fetched again; pods will restart if its content differs.',
      was !== now && `The converted ${was} is replaced by a ${now}.`,
    ];
  },
};
