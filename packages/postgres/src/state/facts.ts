import { type ArchiveStatus, GROUP } from '@berth/application';
import type { KubeObject } from '@berth/kube';
import { parseJson } from '@berth/plan';
import type { Restore } from '../data/record.ts';

export interface Settings {
  image: string;
  parameters: Record<string, string>;
}

/**
 * Facts about the stored data. They are an annotation on its PersistentVolumeClaims, with a copy on Patroni's config
 * ConfigMap in case the claims are lost.
 */
export interface Facts {
  /** The last Application that ran the database. */
  application: { uid: string; createdAt: string };
  dbname: string;
  user: string;
  /** Postgres's major version, once a member has run. */
  major?: string;
  /** What the members run with. */
  settings: Settings;
  /** The digest of the last settings that passed the check Job. */
  checked?: string;
  /** The database is still to be filled from `restoreFrom`. */
  restoring?: boolean;
  /** A digest of the `restoreFrom` that was acted on. */
  restored?: string;
  /** What the Job said that filled the database from that dump. */
  filled?: string;
  /** No member has run on these volumes yet, so empty volumes don't mean lost data. */
  creating?: boolean;
  /** The cluster has refused Berth's uid, as OpenShift does, so the pods leave it to the cluster. */
  assignedUid?: boolean;
  /** Made by release 0.1, whose NetworkPolicy let every client in. It stays so until `allowFrom` is set. */
  openToAll?: boolean;
  /** Berth's own Postgres image, once the members run it. A newer Berth's waits for `delivion.io/update-database`. */
  berthImage?: string;
  /** Which restore made the data. A member sets any other generation on its volume aside. */
  generation?: string;
  /** The running or last one. */
  restore?: Restore;
  /** Digests of the values of `delivion.io/restore` that were acted on. */
  restoresHandled?: string[];
  /** The volumes were made for a restore from an archive, which has not filled them. */
  unfilled?: boolean;
  /** The ICU collation that initdb got. */
  locale?: string;
  /** Berth has grown the volumes, so a smaller `disksize` is no request to shrink them. */
  hasGrown?: boolean;
  /** Berth adds its own parameters. Those need a restart, so a database of release 0.1 gets them with its new set-up. */
  tuned?: boolean;
  /** As last reported. It is needed most when there is no primary to report it. */
  archive?: Pick<ArchiveStatus, 'since' | 'windows' | 'backups' | 'behindSince'>;
}

export const FACTS = `${GROUP}/data`;

export function readFacts(objects: (KubeObject | undefined)[]): Partial<Facts> {
  return parseJson<Facts>(objects.map((object) => object?.metadata.annotations?.[FACTS]).find(Boolean));
}

export const isOfFirstRelease = (facts: Partial<Facts>): boolean => facts.dbname !== undefined && !facts.application;
