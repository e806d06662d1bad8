import { type ApplicationSpec, type ExternalSecret, normalizeExternalSecret } from '@berth/application';
import { type AllowList, fetchDocument, parseAllowList, SourceFailure } from '@berth/guarded-http';
import { type KubeClient, kinds } from '@berth/kube';
import { bytesOf } from '@berth/plan';
import { type Content, convert, takeKeys } from './document/convert.ts';
import { credentialsFrom, type Referenced, readReferences } from './source/credentials.ts';
import { type Account, fetchFromVault } from './source/vault.ts';

export interface LoadRequest {
  source: ExternalSecret;
  referenced: Referenced;
  account: Account;
  allowed: AllowList;
  etag?: string;
  signal?: AbortSignal;
}

/** Without `content`, the document is unchanged: it still has the ETag that was sent. */
export type Loaded = { content?: Content; etag?: string } | SourceFailure;

function fromSecret(source: ExternalSecret, { data }: Referenced): Content {
  const { name, key } = source.secretRef ?? {};
  if (!data)
    throw new SourceFailure('InvalidReference', `The Secret ${name} is missing, or has no key${key ? ` ${key}` : ''}.`);
  return key ? convert(Buffer.from(data[key] ?? '', 'base64'), source) : takeKeys(bytesOf(data));
}

export async function load({ source, referenced, account, ...rest }: LoadRequest): Promise<Loaded> {
  try {
    if (source.url === undefined) return { content: fromSecret(source, referenced) };
    const request = { ...rest, ...credentialsFrom(source, referenced), url: source.url };
    const result = await (source.vault ? fetchFromVault(request, source.vault, account) : fetchDocument(request));
    if (result === 'not modified') return { etag: request.etag };
    return { content: convert(result.body, source), etag: result.etag };
  } catch (error) {
    // Any other error's message may quote the document.
    return error instanceof SourceFailure
      ? error
      : new SourceFailure('InvalidDocument', 'The document could not be read.');
  }
}

export interface SourceTest {
  /** Reads the referenced Secrets, and asks for Vault's token. Pass the user's own, so that their RBAC rights apply. */
  client: KubeClient;
  namespace: string;
  source: NonNullable<ApplicationSpec['externalsecret']>;
  serviceAccountName?: string;
  allowSources: readonly string[];
}

export type SourceTestResult = { ok: true; keys: string[] } | { ok: false; message: string };

/** Fetches and converts as the operator would, and returns the keys, never the values. */
export async function testSource({ client, namespace, allowSources, ...test }: SourceTest): Promise<SourceTestResult> {
  const source = normalizeExternalSecret(test.source);
  if (!source) return { ok: false, message: 'Give a URL.' };
  const referenced = await readReferences(source, async (name) => {
    const secret = await client.get(kinds.secret, { namespace, name });
    return secret && bytesOf(secret.data);
  });
  const account = { client, namespace, name: test.serviceAccountName ?? 'default' };
  const loaded = await load({ source, referenced, account, allowed: parseAllowList(allowSources) });
  if (loaded instanceof SourceFailure) return { ok: false, message: loaded.message };
  return { ok: true, keys: Object.keys(loaded.content?.values ?? {}) };
}
