import { isUtf8 } from 'node:buffer';
import type { Application } from '@berth/application';
import { type Reader, type Readiness, stalled, valueOf } from '@berth/plan';
import { inlineValues, refused } from '../identity.ts';

export interface Password {
  value?: string;
  /** Why the password can't be used. */
  problem?: Readiness;
}

const LONGEST_BYTES = 1024;

/** The password that the spec gives. An empty one counts as none, and Berth then keeps or generates its own. */
export async function givenPassword(app: Application, read: Reader): Promise<Password> {
  const ref = app.database.passwordSecretRef;
  const bytes = ref
    ? valueOf(await read.secret(ref.name), ref.key)
    : Buffer.from(inlineValues(app).POSTGRES_PASSWORD ?? '');
  if (!bytes) {
    const message = `The Secret ${ref?.name} or its key ${ref?.key} is missing. Create it, or remove passwordSecretRef.`;
    return { problem: stalled('PasswordSecretMissing', message) };
  }
  if (!isUtf8(bytes) || bytes.includes(0) || bytes.length > LONGEST_BYTES) {
    return { problem: refused(`The password must be UTF-8 text of at most ${LONGEST_BYTES} bytes, with no NUL.`) };
  }
  return { value: bytes.toString() || undefined };
}
