import { createHmac } from 'node:crypto';
import { type ApplicationSpec, type Fingerprints, maskSpec, replaceMasked } from '@berth/application';
import { type ApplicationRef, applicationKey, type StoredSpec } from './rows.ts';

export const fingerprintPath = (path: string[]): string => JSON.stringify(path);

const valueAt = (root: unknown, path: string[]): unknown =>
  path.reduce((node, step) => (node as Record<string, unknown> | undefined)?.[step], root);

/** The real value behind each masked text of a spec, by its path. */
function hiddenValues(spec: ApplicationSpec, masked = maskSpec(spec)): [path: string, value: unknown][] {
  const hidden: [string, unknown][] = [];
  replaceMasked(masked, (_, path) => hidden.push([fingerprintPath(path), valueAt(spec, path)]));
  return hidden;
}

/** The HMAC key is not in the database, so a copy of the database doesn't allow brute-forcing a short password. */
export class FingerprintKey {
  readonly id: string;
  readonly #key: Buffer;

  constructor(secret: string) {
    this.#key = createHmac('sha256', secret).update('berth history fingerprints').digest();
    this.id = this.#hash('id');
  }

  fingerprint(ref: ApplicationRef, spec: ApplicationSpec, masked?: ApplicationSpec): Fingerprints {
    const values = hiddenValues(spec, masked).map(
      ([path, value]) => [path, this.#hash([applicationKey(ref), value])] as const,
    );
    return { keyId: this.id, values: Object.fromEntries(values) };
  }

  /**
   * Unmasks a stored spec with the values in `current`, at any path, whose fingerprints match. The others stay masked.
   */
  recover(ref: ApplicationRef, { spec, fingerprints }: StoredSpec, current: ApplicationSpec): ApplicationSpec {
    const held = new Map(hiddenValues(current).map(([, value]) => [this.#hash([applicationKey(ref), value]), value]));
    const recovered = replaceMasked(
      spec,
      (text, path) => held.get(fingerprints?.values[fingerprintPath(path)] ?? '') ?? text,
    );
    return recovered as ApplicationSpec;
  }

  #hash(value: unknown): string {
    return createHmac('sha256', this.#key).update(JSON.stringify(value)).digest('hex').slice(0, 32);
  }
}
