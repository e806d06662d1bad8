import clsx from 'clsx';
import { ChevronRight, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useController, useFieldArray, useWatch } from 'react-hook-form';
import { Button } from '@/ui/button.tsx';
import { Field, Input, type Options, Select, Switch, TextArea } from '@/ui/inputs.tsx';

type Values<Value> = Record<string, Value>;

interface FieldProps {
  name: string;
  label: string;
  hint?: ReactNode;
  className?: string;
  hideLabel?: boolean;
}

interface TextProps extends FieldProps {
  placeholder?: string;
  readOnly?: boolean;
  mono?: boolean;
  list?: string;
  type?: 'password';
  /** For free text, into which a line break may be typed or pasted. */
  multiline?: boolean;
}

export function useText(name: string): string {
  return useWatch<Values<string>>({ name });
}

export function TextField({
  name,
  placeholder,
  readOnly,
  mono,
  list,
  type,
  multiline,
  ...layout
}: TextProps): ReactNode {
  const { field, fieldState } = useController<Values<string>>({ name });
  // An <input> would drop the line breaks of a value that has some.
  const [isMultiline] = useState(multiline || field.value.includes('\n'));
  const shared = { ...field, placeholder, readOnly };
  return (
    <Field {...layout} error={fieldState.error?.message}>
      {(control) =>
        isMultiline ? (
          <TextArea {...control} {...shared} />
        ) : (
          <Input {...control} {...shared} list={list} type={type} className={clsx(mono && 'font-mono text-xs')} />
        )
      }
    </Field>
  );
}

export function SelectField({ name, options, ...layout }: FieldProps & { options: Options }): ReactNode {
  const { field, fieldState } = useController<Values<string>>({ name });
  const isKnown = options.some(([value]) => value === field.value);
  return (
    <Field {...layout} error={fieldState.error?.message}>
      {(control) => (
        <Select {...control} {...field} options={isKnown ? options : [...options, [field.value, field.value]]} />
      )}
    </Field>
  );
}

export function SwitchField({ name, label, hideLabel }: FieldProps): ReactNode {
  const { field, fieldState } = useController<Values<boolean>>({ name });
  return (
    <div className="grid">
      <Switch label={label} hideLabel={hideLabel} checked={field.value} onChange={field.onChange} />
      {fieldState.error && <p className="text-xs text-bad">{fieldState.error.message}</p>}
    </div>
  );
}

export function Grid({ columns = 2, children }: { columns?: 2 | 3 | 4; children: ReactNode }): ReactNode {
  const layouts = { 2: 'sm:grid-cols-2', 3: 'sm:grid-cols-3', 4: 'grid-cols-2 sm:grid-cols-4' };
  return <div className={clsx('grid gap-3', layouts[columns])}>{children}</div>;
}

export function More({
  title,
  isOpenAtFirst,
  children,
}: {
  title: string;
  isOpenAtFirst?: boolean;
  children: ReactNode;
}): ReactNode {
  const [open] = useState(isOpenAtFirst);
  return (
    <details open={open} className="group -mx-4 -mb-4 border-t">
      <summary className="flex h-10 list-none items-center gap-1.5 px-4 font-medium text-muted -outline-offset-2 group-open:text-ink hover:text-ink">
        <ChevronRight className="size-3.5 transition-transform group-open:rotate-90" />
        {title}
      </summary>
      <div className="space-y-4 px-4 pt-1 pb-4">{children}</div>
    </details>
  );
}

interface RowsProps {
  name: string;
  title: string;
  noun: string;
  blank: object;
  /** Beside the button that adds a row. */
  actions?: ReactNode;
  children: (row: string) => ReactNode;
}

export function Rows({ name, title, noun, blank, actions, children }: RowsProps): ReactNode {
  const { fields, append, remove } = useFieldArray<Values<object[]>>({ name });
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="mb-1.5 font-medium">{title}</legend>
      {fields.map(({ id }, index) => (
        <fieldset key={id} aria-label={`${noun} ${index + 1}`} className="flex min-w-0 items-start gap-1">
          <div className="flex min-w-0 flex-1 flex-wrap gap-2 *:flex-1 *:basis-28">{children(`${name}.${index}`)}</div>
          <Button variant="ghost" icon={X} aria-label={`Remove ${noun} ${index + 1}`} onClick={() => remove(index)} />
        </fieldset>
      ))}
      <div className="flex flex-wrap gap-2">
        <Button icon={Plus} onClick={() => append(blank)}>
          Add {noun}
        </Button>
        {actions}
      </div>
    </fieldset>
  );
}
