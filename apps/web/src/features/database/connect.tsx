import { names } from '@berth/application';
import { type ReactNode, useState } from 'react';
import { Card, DescriptionItem, DescriptionList } from '@/ui/card.tsx';
import { Snippet } from '@/ui/copy.tsx';
import { Field, Select } from '@/ui/inputs.tsx';
import { KeyList } from '@/ui/key-list.tsx';
import { useCurrentApplication } from '../application/context.ts';
import { psqlCommand } from './psql-command.ts';

const VARIABLES = [
  'DATABASE_URL',
  'PGHOST',
  'PGPORT',
  'PGDATABASE',
  'PGUSER',
  'PGPASSWORD',
  'POSTGRES_DB',
  'POSTGRES_USER',
  'POSTGRES_PASSWORD',
];

export function Connect(): ReactNode {
  const { app } = useCurrentApplication();
  const { connectionSecret, primaryService } = names(app.name);
  const {
    host,
    readOnlyHost,
    poolerHost,
    extensions,
    dbname,
    secretName = connectionSecret,
  } = app.status.database ?? {};
  const { existingSecret } = app.database;
  const kubectl = `kubectl -n ${app.namespace}`;
  const roles = Object.entries(app.status.database?.roles ?? {});
  const [role, setRole] = useState('');
  const login = roles.find(([name]) => name === role)?.[1] ?? secretName;
  const facts = {
    Host: host,
    Standbys: readOnlyHost,
    Pooler: poolerHost,
    Database: dbname,
    Extensions: extensions?.join(', '),
    Secret: secretName,
    'Comes from': existingSecret?.name,
  };
  return (
    <Card title="How to connect">
      <DescriptionList>
        {Object.entries(facts).map(
          ([label, value]) =>
            value && (
              <DescriptionItem key={label} label={label}>
                <code className="text-xs">{value}</code>
              </DescriptionItem>
            ),
        )}
      </DescriptionList>
      <div className="space-y-2">
        <h3 className="font-medium">From the app</h3>
        <p className="text-muted">Every container has these variables. Most drivers need only the first.</p>
        <KeyList keys={poolerHost ? [...VARIABLES, 'DIRECT_DATABASE_URL'] : VARIABLES} />
      </div>
      {!existingSecret && dbname && (
        <div className="space-y-2">
          <h3 className="font-medium">From your machine</h3>
          <Snippet label="the berth command" text={`berth psql ${app.name} -n ${app.namespace}`} />
          <p className="text-muted">
            Or forward the primary's port, then run psql in a second terminal. The forward is encrypted, and a TLS
            connection inside it would end it on closing.
          </p>
          <Snippet label="the port-forward command" text={`${kubectl} port-forward service/${primaryService} 5432`} />
          {roles.length > 0 && (
            <Field label="Connect as">
              {(control) => (
                <Select
                  {...control}
                  value={role}
                  onChange={({ target }) => setRole(target.value)}
                  options={[['', "The app's own role"], ...roles.map(([name]): [string, string] => [name, name])]}
                />
              )}
            </Field>
          )}
          <Snippet label="the psql command" text={psqlCommand(app.namespace, login, dbname)} />
        </div>
      )}
    </Card>
  );
}
