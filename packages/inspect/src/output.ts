import { gunzipSync, gzipSync } from 'node:zlib';
import { type ApplicationResource, KEPT_OUTPUT_BYTES, type KeptOutput, names, parseOutput } from '@berth/application';
import { type KubeClient, kinds } from '@berth/kube';

/** As a value of a Secret's `data`. */
export const packOutput = (output: KeptOutput): string => gzipSync(JSON.stringify(output)).toString('base64');

/** JSON may take six bytes for one. */
const LARGEST = 16 * KEPT_OUTPUT_BYTES;

export function unpackOutput(packed: string | undefined): KeptOutput | undefined {
  if (!packed) return undefined;
  try {
    return parseOutput(JSON.parse(gunzipSync(Buffer.from(packed, 'base64'), { maxOutputLength: LARGEST }).toString()));
  } catch {
    return undefined;
  }
}

/** Newest first. The caller checks that its user may read logs. */
export async function readOutputs(client: KubeClient, { metadata }: ApplicationResource): Promise<KeptOutput[]> {
  const secret = await client.get(kinds.secret, { namespace: metadata.namespace, name: names(metadata.name).output });
  if (!secret?.metadata.ownerReferences?.some(({ uid }) => uid === metadata.uid)) return [];
  const outputs = Object.values(secret.data ?? {}).flatMap((packed) => unpackOutput(packed) ?? []);
  return outputs.sort((a, b) => b.at.localeCompare(a.at));
}
