import { type ApplicationResource, dnsLabel, parseRestoreRequest, type RestoreOptions } from '@berth/application';
import { type CopyRequest, copyNotes, copySource, Refused, UNLOGGED } from '@berth/commands';
import { useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useDeferredValue, useState } from 'react';
import { api, client } from '@/client/api.ts';
import { useDenials } from '@/client/rights.ts';
import { applicationPath } from '@/client/routes.ts';
import { Confirm } from '@/ui/confirm.tsx';
import { withLocalTimes } from '@/ui/format.ts';
import { Field, Input } from '@/ui/inputs.tsx';
import { Notice } from '@/ui/notice.tsx';
import type { ActionDialogProps } from '../application/actions/dialogs.tsx';
import { useCurrentApplication } from '../application/context.ts';
import { ReplaceOptions } from './replace-options.tsx';
import { TargetField } from './target-field.tsx';

function whyNot(resource: ApplicationResource, request: CopyRequest): string | undefined {
  try {
    copySource(resource, request);
    return undefined;
  } catch (error) {
    if (error instanceof Refused) return error.message;
    throw error;
  }
}

const labelError = (text: string): string | undefined => dnsLabel.safeParse(text).error?.issues[0]?.message;

interface TextProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  error?: string | undefined;
  hint?: string;
  placeholder?: string | undefined;
}

function Text({ value, onChange, placeholder, ...field }: TextProps): ReactNode {
  return (
    <Field {...field}>
      {(control) => (
        <Input
          {...control}
          value={value}
          placeholder={placeholder}
          onChange={({ target }) => onChange(target.value.trim())}
        />
      )}
    </Field>
  );
}

export function CopyDialog({ initial, ...props }: ActionDialogProps): ReactNode {
  const { ref, app, resource } = useCurrentApplication();
  const router = useRouter();
  const { archive } = app.database;
  const [at, setAt] = useState(initial ?? (archive ? 'latest' : (app.status.database?.backups?.available?.[0] ?? '')));
  const [name, setName] = useState(`${ref.name}-copy`);
  const [namespace, setNamespace] = useState(ref.namespace);
  const [secret, setSecret] = useState('');
  const [options, setOptions] = useState<RestoreOptions>({});
  const to = { namespace, name };
  const [nameError, namespaceError] = [labelError(name), labelError(namespace)];
  const error = nameError ?? namespaceError ?? whyNot(resource, { ...to, at });
  const asked = { namespace: useDeferredValue(namespace), name: useDeferredValue(name) };
  const other = useQuery(api.database.copyTarget.queryOptions(asked, { enabled: !error, retry: false, gcTime: 0 }));
  const found = !error && asked.name === name && asked.namespace === namespace ? other.data : undefined;
  const exists = found === 'application' || found === 'retained';
  const denials = useDenials(to);
  async function run(): Promise<void> {
    await client.database.copy.mutate({
      ...ref,
      ...options,
      to,
      at,
      secret: secret || undefined,
      replace: exists ? name : undefined,
    });
    router.push(applicationPath(to, 'database'));
  }
  return (
    <Confirm
      {...props}
      danger={exists}
      title={`Copy the database of ${ref.name}`}
      description={`${ref.name} goes on as it is, and the copy never writes to its archive.`}
      verb={exists ? 'Replace its data' : 'Copy'}
      done="Asked for a copy"
      mustType={exists ? name : undefined}
      disabledReason={
        props.disabledReason ??
        error ??
        (exists ? denials.edit : undefined) ??
        (found === 'application' ? undefined : denials.create)
      }
      run={run}
    >
      <TargetField
        label="Data as of"
        value={at}
        onChange={setAt}
        more={archive && [['latest', 'Now']]}
        error={(nameError ?? namespaceError) ? undefined : error && withLocalTimes(error)}
      />
      <div className="grid gap-3 sm:grid-cols-2">
        <Text label="Name" value={name} onChange={setName} error={nameError} />
        <Text label="Namespace" value={namespace} onChange={setNamespace} error={namespaceError} />
      </div>
      {archive && namespace !== ref.namespace && (
        <Text
          label="Secret with the archive's keys"
          value={secret}
          onChange={setSecret}
          placeholder={archive.credentialsSecretRef?.name}
          hint="It must be in that namespace. Berth copies no Secret."
        />
      )}
      {exists ? (
        <ReplaceOptions
          title={
            found === 'retained'
              ? `A deleted ${name} has left retained data, and all of it is replaced`
              : `${name} exists, and all its data is replaced`
          }
          resource={resource}
          target={at}
          options={options}
          onChange={setOptions}
        >
          {found === 'retained' && ' That database is started first, so this dialog waits for a minute or so.'}
          {resource.spec.volumes && ' Its volumes keep their files.'}
        </ReplaceOptions>
      ) : (
        <Notice title="Nothing is lost">
          The copy is a new Application with no replicas, processes, Ingress or external secret, until you add them.
          {parseRestoreRequest(at).kind !== 'dump' && ` ${UNLOGGED}`} {copyNotes(resource).join(' ')}
        </Notice>
      )}
    </Confirm>
  );
}
