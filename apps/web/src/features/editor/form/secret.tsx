import type { ApplicationSpec } from '@berth/application';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import { api } from '@/client/api.ts';
import { Button } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { plural } from '@/ui/format.ts';
import { KeyList } from '@/ui/key-list.tsx';
import { Notice } from '@/ui/notice.tsx';
import type { Manifest } from '../../manifest/clean.ts';
import { getIn, isSame } from '../../manifest/tree.ts';
import type { FormValues } from '../draft/draft.ts';
import { newRow } from '../draft/lens.ts';
import { header } from '../draft/parts.ts';
import { Grid, More, Rows, SelectField, SwitchField, TextField } from './fields.tsx';
import { SecretKeyFields } from './groups.tsx';

export function SecretSection({ manifest, denial }: { manifest: Manifest; denial: string | undefined }): ReactNode {
  const { trigger } = useFormContext<FormValues>();
  const on = useWatch<FormValues, 'secret.on'>({ name: 'secret.on' });
  const isFromSecret = Boolean(useWatch<FormValues, 'secret.from.name'>({ name: 'secret.from.name' }));
  const test = useMutation(api.application.testUrl.mutationOptions());
  const input = {
    namespace: String(manifest.metadata.namespace),
    source: manifest.spec.externalsecret as NonNullable<ApplicationSpec['externalsecret']>,
    serviceAccountName: getIn(manifest, ['spec', 'template', 'spec', 'serviceAccountName']) as string | undefined,
  };
  const result =
    isSame(test.variables, input) && (test.error ? { ok: false as const, message: test.error.message } : test.data);
  async function runTest(): Promise<void> {
    if (await trigger(['namespace', 'secret'], { shouldFocus: true })) test.mutate(input);
  }

  return (
    <Card
      title="External secret"
      description="A JSON, YAML or dotenv document, as variables and files."
      action={<SwitchField name="secret.on" label="External secret" hideLabel />}
    >
      {on && (
        <>
          <div className="flex items-start gap-2">
            <TextField name="secret.url" label="URL" placeholder="https://" className="flex-1" mono />
            <Button className="mt-6.5" busy={test.isPending} disabledReason={denial} onClick={runTest}>
              {isFromSecret ? 'Test it' : 'Test URL'}
            </Button>
          </div>
          <Grid>
            <TextField
              name="secret.from.name"
              label="Or from the Secret"
              hint="One that External Secrets or the like writes."
            />
            <TextField
              name="secret.from.key"
              label="Its key with a document"
              placeholder="None: all keys, as they are"
            />
          </Grid>
          {result && (
            <Notice
              tone={result.ok ? 'good' : 'bad'}
              title={result.ok ? `The document has ${plural(result.keys.length, 'key')}` : "The document can't be used"}
            >
              {result.ok ? <KeyList keys={result.keys} /> : result.message}
            </Notice>
          )}
          <More title="Format and injection">
            <Grid>
              <SelectField
                name="secret.type"
                label="Format"
                options={[
                  ['', 'JSON or YAML'],
                  ['json', 'JSON'],
                  ['yaml', 'YAML'],
                  ['dotenv', 'dotenv'],
                ]}
              />
              <TextField
                name="secret.path"
                label="Part of the document"
                placeholder="All of it"
                hint="A path, such as data.data."
              />
              <SelectField
                name="secret.decode"
                label="That part is"
                options={[
                  ['', 'The keys and values'],
                  ['text', 'The document, as text'],
                  ['base64', 'The document, in base64'],
                ]}
              />
              <SelectField
                name="secret.target"
                label="Store as"
                options={[
                  ['Secret', 'Secret'],
                  ['ConfigMap', 'ConfigMap'],
                ]}
              />
              <SelectField
                name="secret.inject"
                label="Inject as"
                hint="Files go to /external-secret."
                options={[
                  ['both', 'Variables and files'],
                  ['env', 'Variables'],
                  ['files', 'Files'],
                ]}
              />
            </Grid>
          </More>
          <More title="Reloading and access">
            <SwitchField name="secret.reload" label="Fetch it again at an interval" />
            <Grid>
              <TextField name="secret.interval" label="Interval" placeholder="5m" />
            </Grid>
            <SecretKeyFields name="secret.token" label="Token" hint="Sent as a bearer token. It needs https." />
            <SecretKeyFields name="secret.ca" label="CA" hint="One more certificate authority to trust." />
            <Grid>
              <TextField
                name="secret.vaultRole"
                label="Vault role"
                hint="Log in as the pods' ServiceAccount, with no token."
              />
              <TextField name="secret.vaultMount" label="Vault auth mount" placeholder="kubernetes" />
              <TextField name="secret.vaultAudience" label="Vault audience" placeholder="vault" />
            </Grid>
            <Rows
              name="secret.headers"
              title="Headers, each with a value or a Secret"
              noun="header"
              blank={newRow(header)}
            >
              {(row) => (
                <>
                  <TextField name={`${row}.name`} label="Header" placeholder="Header" hideLabel mono />
                  <TextField name={`${row}.value`} label="Header value" placeholder="Value" hideLabel />
                  <TextField name={`${row}.secret.name`} label="Header Secret" placeholder="Or a Secret" hideLabel />
                  <TextField name={`${row}.secret.key`} label="Header key" placeholder="And its key" hideLabel />
                </>
              )}
            </Rows>
          </More>
        </>
      )}
    </Card>
  );
}
