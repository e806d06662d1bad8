import { type Application, differ, names } from '@berth/application';
import type { ConfigMap } from '@berth/kube';
import { ownedBy, type Part } from '@berth/plan';
import { Notifier, type Observed, OUTBOX_KEY } from './notifier.ts';
import { EMPTY, NOTIFY_FAILED, type Outbox } from './outbox.ts';

function renderOutbox(app: Application, outbox: Outbox): ConfigMap {
  const metadata = { name: names(app.name).notifications };
  return ownedBy(app, 'notify', {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata,
    data: { [OUTBOX_KEY]: JSON.stringify(outbox) },
  });
}

export const notifyPart: Part<Observed> = {
  condition: 'NotifyReady',
  components: ['notify'],
  references: ({ notify }) => [notify?.urlSecretRef.name],
  observer: (context) => new Notifier(context),
  assume: () => ({ outbox: EMPTY }),
  plan: (app, { outbox, failure }) => ({
    sequences: app.notify ? [[{ object: renderOutbox(app, outbox), quiet: true }]] : [],
    report: () => ({
      degraded: failure ? [{ reason: NOTIFY_FAILED, message: `${failure} Notifications wait for up to a day.` }] : [],
    }),
  }),
  effects: (before, { app: { notify } }) => [
    differ(before?.app.notify, notify) &&
      (notify ? `Notifications go to the webhook in the Secret ${notify.urlSecretRef.name}.` : 'Notifications stop.'),
  ],
};
