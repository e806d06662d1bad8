import { createHmac, randomBytes } from 'node:crypto';
import type { Secret } from '@berth/kube';

export type Values = Record<string, string>;

const recode = (values: Values, from: BufferEncoding, to: BufferEncoding): Values =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, Buffer.from(value, from).toString(to)]));

export const encode = (values: Values): Values => recode(values, 'utf8', 'base64');
export const decode = (secret: Pick<Secret, 'data'> | undefined): Values =>
  recode(secret?.data ?? {}, 'base64', 'utf8');

export const bytesOf = (data: Values = {}): Record<string, Buffer> =>
  Object.fromEntries(Object.entries(data).map(([key, value]) => [key, Buffer.from(value, 'base64')]));

export const randomSecret = (): string => randomBytes(24).toString('hex');

/** An HMAC that represents secret values where anyone can read it. Without the salt, it can't be brute-forced. */
export const keyedHash = (salt: string, value: unknown): string =>
  createHmac('sha256', salt).update(JSON.stringify(value)).digest('hex').slice(0, 24);

/** Undefined when the Secret or its key is missing. */
export const valueOf = (data: Record<string, Buffer> | undefined, key: string): Buffer | undefined =>
  data && Object.hasOwn(data, key) ? data[key] : undefined;
