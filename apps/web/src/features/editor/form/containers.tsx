import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFieldArray } from 'react-hook-form';
import { Button } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { container, port, variable } from '../draft/container.ts';
import type { FormValues } from '../draft/draft.ts';
import { newRow } from '../draft/lens.ts';
import { Grid, More, Rows, SelectField, TextField, useText } from './fields.tsx';
import { PROTOCOLS, ResourceFields } from './groups.tsx';
import { ProbeFields } from './probe.tsx';

export function ContainerSections(): ReactNode {
  const { fields, append, remove } = useFieldArray<FormValues, 'containers'>({ name: 'containers' });
  const several = fields.length > 1;
  return (
    <>
      {fields.map(({ id }, index) => (
        <Card
          key={id}
          title={several ? `Container ${index + 1}` : 'Container'}
          action={
            several && (
              <Button
                variant="ghost"
                icon={Trash2}
                aria-label={`Remove container ${index + 1}`}
                onClick={() => remove(index)}
              />
            )
          }
        >
          <ContainerFields name={`containers.${index}`} />
        </Card>
      ))}
      <Button
        variant="ghost"
        icon={Plus}
        className="w-full border border-dashed border-line-strong"
        onClick={() => append(newRow(container))}
      >
        Add container
      </Button>
    </>
  );
}

function ContainerFields({ name }: { name: string }): ReactNode {
  return (
    <>
      <Grid columns={3}>
        <TextField name={`${name}.image`} label="Image" placeholder="e.g. nginx:1.27" className="sm:col-span-2" mono />
        <TextField name={`${name}.name`} label="Container name" />
      </Grid>
      <Rows name={`${name}.ports`} title="Ports" noun="port" blank={newRow(port)}>
        {(row) => (
          <>
            <TextField name={`${row}.number`} label="Port" placeholder="Port" hideLabel />
            <TextField name={`${row}.name`} label="Port name" placeholder="Name (optional)" hideLabel />
            <SelectField name={`${row}.protocol`} label="Protocol" options={PROTOCOLS} hideLabel />
          </>
        )}
      </Rows>
      <More title="Variables in the manifest" isOpenAtFirst={useText(`${name}.env`).length > 0}>
        <Rows name={`${name}.env`} title="Literals and references" noun="literal" blank={newRow(variable)}>
          {(row) => <VariableFields name={row} />}
        </Rows>
      </More>
      <More title="Command">
        <TextField
          name={`${name}.command`}
          label="Command"
          placeholder="The image's own"
          hint="Quote words as in a shell."
          multiline
        />
        <TextField name={`${name}.args`} label="Arguments" placeholder="The image's own" multiline />
      </More>
      <More title="CPU and memory">
        <ResourceFields name={`${name}.resources`} />
      </More>
      <More title="Probes">
        <p className="text-muted">A probe set here replaces the one that the health check, under Releases, gives.</p>
        <ProbeFields name={`${name}.readiness`} label="Readiness" hint="No traffic until it passes." />
        <ProbeFields name={`${name}.liveness`} label="Liveness" hint="A restart when it fails." />
        <ProbeFields name={`${name}.startup`} label="Startup" hint="The others wait for it." />
      </More>
    </>
  );
}

const sources = [
  ['', 'Value'],
  ['secret', 'From a Secret'],
  ['configMap', 'From a ConfigMap'],
  ['field', 'From a pod field'],
  ['resource', 'From a resource'],
] as const;

export function VariableFields({ name }: { name: string }): ReactNode {
  const kind = useText(`${name}.from.kind`);
  const source = `${name}.from.${kind}`;
  const input = (path: string, label: string, placeholder = label): ReactNode => (
    <TextField key={path} name={path} label={label} placeholder={placeholder} hideLabel mono />
  );
  return (
    <>
      {input(`${name}.name`, 'Variable', 'NAME')}
      <SelectField name={`${name}.from.kind`} label="Source" options={sources} hideLabel />
      {kind === '' && <TextField name={`${name}.value`} label="Value" placeholder="Value" hideLabel multiline />}
      {(kind === 'secret' || kind === 'configMap') && [
        input(`${source}.name`, kind === 'secret' ? 'Secret' : 'ConfigMap'),
        input(`${source}.key`, 'Key'),
      ]}
      {kind === 'field' && input(source, 'Field', 'metadata.name')}
      {kind === 'resource' && input(source, 'Resource', 'limits.memory')}
    </>
  );
}
