import { hash } from 'node:crypto';
import { GROUP } from '@berth/application';
import type { KubeObject } from '@berth/kube';

export const STAMP = `${GROUP}/stamp`;
export const DEPLOYMENT_REVISION = 'deployment.kubernetes.io/revision';

/** On the app's Deployment: identifies the content of its release, in case that release's record is deleted. */
export const RELEASE_DIGEST = `${GROUP}/release-digest`;

/** Annotations that change with every write, and are no part of the desired state. */
export const BOOKKEEPING = [STAMP, DEPLOYMENT_REVISION];

/** The hash of what Berth last wrote, and the generation that this produced. While both match, no write is needed. */
export interface Stamp {
  application: string;
  component: string;
  hash: string;
  /** 0 for kinds that have none. */
  generation: number;
}

/**
 * A short digest of a JSON value. It is unkeyed, so the digest of a secret must never be stored outside that Secret.
 */
export const digest = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 16);

export const formatStamp = ({ application, component, hash, generation }: Stamp): string =>
  `${application}/${component}/${hash}.${generation}`;

export function readStamp({ metadata }: KubeObject): Stamp | undefined {
  const [, application, component, hash = '', generation] =
    /^([^/]+)\/([^/]+)\/(\w*)\.(\d+)$/.exec(metadata.annotations?.[STAMP] ?? '') ?? [];
  return application && component ? { application, component, hash, generation: Number(generation) } : undefined;
}
