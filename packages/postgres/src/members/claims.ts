import { type Application, parseQuantity } from '@berth/application';
import type { PersistentVolumeClaim } from '@berth/kube';
import { retained } from '../layout.ts';

export interface Storage {
  size: string;
  className?: string;
}

export const requestedSize = (claim: PersistentVolumeClaim): string => claim.spec?.resources?.requests?.storage ?? '0';

/** It asks for more than its volume has. */
export const isGrowing = (claim: PersistentVolumeClaim): boolean =>
  parseQuantity(claim.status?.capacity?.storage ?? 'none') < parseQuantity(requestedSize(claim));

export function claimSpec({ size, className }: Storage): PersistentVolumeClaim['spec'] {
  return { accessModes: ['ReadWriteOnce'], storageClassName: className, resources: { requests: { storage: size } } };
}

export function renderClaim(
  app: Application,
  metadata: { name: string; annotations?: Record<string, string> },
  storage: Storage,
): PersistentVolumeClaim {
  return retained(app, { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata, spec: claimSpec(storage) });
}
