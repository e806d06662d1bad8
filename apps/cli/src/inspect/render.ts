import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { maskValues, RELEASE_STATE } from '@berth/application';
import { type KubeObject, messageOf, type Secret } from '@berth/kube';
import { previewParts } from '@berth/operator';
import { stringify } from 'yaml';
import { readApplications } from './manifests.ts';
import type { Report } from './report.ts';

function withoutSecrets(object: KubeObject): KubeObject | Secret {
  if (object.kind !== 'Secret') return object;
  const { data, stringData, ...secret } = object as Secret;
  return { ...secret, stringData: maskValues({ ...data, ...stringData }) };
}

/** A release's progress has the time of day in it, so two renders of one manifest would differ. */
function withoutProgress(object: KubeObject): KubeObject {
  const { [RELEASE_STATE]: state, ...annotations } = object.metadata.annotations ?? {};
  return state ? { ...object, metadata: { ...object.metadata, annotations } } : object;
}

async function readText(file: string): Promise<string> {
  const bytes = await buffer(file === '-' ? process.stdin : createReadStream(file));
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
}

export async function render(file: string, namespace: string): Promise<Report> {
  const applications = await readText(file)
    .then(readApplications)
    .catch((error: unknown) => {
      throw new Error(`${file === '-' ? 'Standard input' : file}: ${messageOf(error)}`);
    });
  const items = applications
    .flatMap((application) => previewParts({ ...application, metadata: { namespace, ...application.metadata } }))
    .flatMap(({ app, objects, issue }) => {
      if (issue) throw new Error(`${app.name}: ${issue.path}: ${issue.message}.`);
      return objects;
    })
    .map(withoutProgress)
    .map(withoutSecrets);
  const documents = items.map((item) =>
    stringify(item, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false }),
  );
  return { json: { apiVersion: 'v1', kind: 'List', items }, text: documents.join('---\n') };
}
