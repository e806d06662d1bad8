import { type ConfigMap, type Kind, keyOf, kinds, type ObjectRef, Reflector, type Secret } from '@berth/kube';
import { bytesOf, type WatchOptions } from '@berth/plan';

type Source = Secret | ConfigMap;

interface Entry {
  reading: Promise<Source | undefined>;
  /** Unset while it is being read, and when there is no such Secret. */
  metadata?: Secret['metadata'];
}

/**
 * Secrets, or ConfigMaps, that Applications refer to and Berth doesn't own. A metadata-only watch shows when one has changed, and only
 * the referenced ones are read and cached, so memory doesn't grow with the rest.
 */
export class ReferencedSecrets {
  readonly #options: WatchOptions;
  readonly #kind: Kind<Source>;
  readonly #entries = new Map<string, Entry>();
  readonly #stopping = new AbortController();
  readonly #changed: (secretKey: string) => void;
  readonly #running: Promise<void>[];

  constructor(options: WatchOptions, changed: (secretKey: string) => void, kind: Kind<Source> = kinds.secret) {
    this.#options = options;
    this.#kind = kind;
    this.#changed = changed;
    this.#running = (options.namespaces.length > 0 ? options.namespaces : [undefined]).map((namespace) =>
      new Reflector(
        { ...options, kind, namespace, metadataOnly: true },
        {
          put: ({ metadata }) => {
            const known = this.#entries.get(keyOf(metadata))?.metadata;
            if (known?.resourceVersion !== metadata.resourceVersion) this.#invalidate(keyOf(metadata));
          },
          remove: ({ metadata }) => this.#invalidate(keyOf(metadata)),
          keepOnly: (listed) => {
            for (const [key, { metadata }] of this.#entries) {
              const inScope = namespace === undefined || key.startsWith(`${namespace}/`);
              if (inScope && !listed.has(metadata?.uid ?? '')) this.#invalidate(key);
            }
          },
          healthChanged: () => undefined,
        },
      ).run(this.#stopping.signal),
    );
  }

  /** Each key's bytes, or undefined when there is no such Secret. */
  async read(ref: ObjectRef): Promise<Record<string, Buffer> | undefined> {
    const secret = await this.get(ref);
    return secret && bytesOf(secret.data);
  }

  async get(ref: ObjectRef): Promise<Source | undefined> {
    const key = keyOf(ref);
    const entry = this.#entries.get(key) ?? { reading: this.#options.client.get(this.#kind, ref) };
    this.#entries.set(key, entry);
    const secret = await entry.reading.catch((error: unknown) => {
      this.#entries.delete(key);
      throw error;
    });
    entry.metadata = secret?.metadata;
    return secret;
  }

  /** No Application names this Secret any more. */
  release(secretKey: string): void {
    this.#entries.delete(secretKey);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#running);
  }

  #invalidate(key: string): void {
    if (this.#entries.delete(key)) this.#changed(key);
  }
}
