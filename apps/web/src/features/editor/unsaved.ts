import type { Outputs } from '@/client/api.ts';
import { stayWhile } from '@/client/ended-session.ts';
import type { Manifest } from '../manifest/clean.ts';
import type { SecretValues } from './draft/secrets.ts';

export type Base = Outputs['application']['edit'];

export interface Unsaved {
  base: Base | undefined;
  manifest: Manifest;
  secrets?: SecretValues;
}

/** Drafts that the user navigated away from, by path. They can hold passwords, so they stay out of browser storage. */
export const unsaved = new Map<string, Unsaved>();

if (typeof window !== 'undefined') {
  stayWhile(() => unsaved.size > 0);
  addEventListener('beforeunload', (event) => unsaved.size > 0 && event.preventDefault());
}
