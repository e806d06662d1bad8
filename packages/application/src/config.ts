import { z } from 'zod';
import { GROUP } from './metadata.ts';
import { names } from './names.ts';
import { normalizeDatabase } from './normalize.ts';
import type { ApplicationSpec } from './schema/application.ts';

export const MOST_VARIABLES = 500;
/** Linux starts no program with a longer `NAME=value` and its final NUL. */
export const LONGEST_VARIABLE = 128 * 1024;

/** On the configuration's Secret. It changes with every write, so `managedFields` also name one who only removes. */
export const CONFIG_NOTE = `${GROUP}/last-change`;

export const configNoteSchema = z.object({ at: z.string(), manager: z.string(), rolledBackTo: z.string().optional() });

export const configSecretName = (application: string, { config }: Pick<ApplicationSpec, 'config'>): string =>
  (typeof config === 'object' && config.secretName) || names(application).config;

/** A name that is no name may be a value that was pasted in its place, so it isn't quoted. */
export const whyNoVariableName = (name: string): string | undefined =>
  /^[A-Za-z_][-.\w]{0,252}$/.test(name)
    ? undefined
    : 'A variable\'s name has letters, digits, "_", "-" and ".", and starts with a letter or "_".';

export function whyNoVariable(name: string, value: string): string | undefined {
  if (whyNoVariableName(name)) return whyNoVariableName(name);
  if (value.includes('\0') || !value.isWellFormed()) return `The value of ${name} is not text.`;
  const isTooLong = new TextEncoder().encode(`${name}=${value}`).length >= LONGEST_VARIABLE;
  return isTooLong ? `The value of ${name} is longer than 128 KiB.` : undefined;
}

const OF_DATABASE = /^((DIRECT_)?DATABASE_URL|PG(HOST|PORT|DATABASE|USER|PASSWORD)|POSTGRES_(DB|USER|PASSWORD))$/;

/** What sets this variable over the configuration. A pasted file often has the addresses of the app's earlier home. */
export function overriddenBy(
  spec: ApplicationSpec,
  name: string,
): 'the template' | 'the database' | 'Redis' | undefined {
  if (spec.template.spec.containers[0]?.env?.some((each) => each.name === name)) return 'the template';
  if (OF_DATABASE.test(name) && normalizeDatabase(spec.database).enable) return 'the database';
  return /^REDIS_(URL|PASSWORD)$/.test(name) && spec.redis ? 'Redis' : undefined;
}

export interface ConfigChange {
  set: string[];
  removed: string[];
}

const MOST_NAMED = 30;

const listed = (all: string[]): string =>
  `${all.slice(0, MOST_NAMED).join(', ')}${all.length > MOST_NAMED ? ` and ${all.length - MOST_NAMED} more` : ''}`;

/** Such as "sets A, B and removes C". */
export const describeConfigChange = ({ set, removed }: ConfigChange): string =>
  [set.length > 0 && `sets ${listed(set)}`, removed.length > 0 && `removes ${listed(removed)}`]
    .filter(Boolean)
    .join(', and ');
