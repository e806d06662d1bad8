import { type Application, names } from '@berth/application';
import type { Job } from '@berth/kube';
import { ADMIN_PATH, claimName, DATA_VOLUME } from '../layout.ts';
import { DATA_MOUNT } from '../members/patroni-config.ts';
import { fromAdminSecret, type Run, renderJob } from '../pods/jobs.ts';
import { type Container, literal } from '../pods/pod.ts';
import { podSettings } from '../pods/pod-settings.ts';
import type { Restore } from './record.ts';
import type { Search } from './request.ts';

const json = (name: string, value: unknown): { name: string; value: string } => ({
  name,
  value: literal(JSON.stringify(value)),
});

/** The admin Secret has the archive's credentials. Without any, the members' ServiceAccount is the cloud identity. */
function onArchive(app: Application, container: Omit<Container, 'name'>, volumes: Run['volumes'] = []): Run {
  const { adminSecret, database } = names(app.name);
  const volumeMounts = [{ name: 'admin', mountPath: ADMIN_PATH }, ...(container.volumeMounts ?? [])];
  return {
    container: { ...container, volumeMounts },
    volumes: [{ name: 'admin', secret: { secretName: adminSecret, defaultMode: 0o440 } }, ...volumes],
    serviceAccountName: database,
    backoffLimit: 0,
  };
}

export const renderLocateJob = (app: Application, image: string, search: Search, purpose: unknown): Job =>
  renderJob(app, 'locate', [purpose, image, podSettings(app)], {
    ...onArchive(app, { image, env: [json('SEARCH', search)] }),
    activeDeadlineSeconds: 600,
  });

/** On the first member's volume. The members are stopped, so a quota has room for a pod of their size. */
export function renderReplayJob(app: Application, image: string, { found, generation }: Restore): Job {
  const container = {
    image,
    resources: app.database.resources as Container['resources'],
    env: [
      json('FOUND', found),
      { name: 'GENERATION', value: generation },
      { name: 'PGDATA', value: `${DATA_MOUNT}/generations/partial` },
      { name: 'PGHOST', value: '/tmp' },
      { name: 'PGUSER', value: 'postgres' },
      fromAdminSecret(app, 'APP_DATABASE', 'app-database'),
    ],
    volumeMounts: [{ name: DATA_VOLUME, mountPath: DATA_MOUNT }],
  };
  const volume = { name: DATA_VOLUME, persistentVolumeClaim: { claimName: claimName(app, 0) } };
  // One more try, for an eviction.
  return renderJob(app, 'replay', generation, { ...onArchive(app, container, [volume]), backoffLimit: 1 });
}
