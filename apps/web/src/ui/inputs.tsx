'use client';

import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { Switch as RadixSwitch, ToggleGroup } from 'radix-ui';
import { type ComponentProps, type ReactNode, useId } from 'react';

export interface ControlProps {
  id: string;
  'aria-invalid': boolean;
  'aria-describedby': string;
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string | undefined;
  className?: string | undefined;
  /** In a row of a list, where the column is self-evident. */
  hideLabel?: boolean | undefined;
  children: (control: ControlProps) => ReactNode;
}

export function Field({ label, hint, error, className, hideLabel, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className={clsx('min-w-0', className)}>
      <label htmlFor={id} className={hideLabel ? 'sr-only' : 'mb-1.5 block font-medium'}>
        {label}
      </label>
      {children({ id, 'aria-invalid': Boolean(error), 'aria-describedby': `${id}-note` })}
      <p
        id={`${id}-note`}
        className={clsx('mt-1.5 text-xs wrap-anywhere empty:hidden', error ? 'text-bad' : 'text-muted')}
      >
        {error ?? hint}
      </p>
    </div>
  );
}

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return (
    <input
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      {...props}
      className={clsx('control', className)}
    />
  );
}

/** Looks like an Input, but keeps line breaks, and grows with them. While it has none, Enter submits the form. */
export function TextArea({ value, ...props }: ComponentProps<'textarea'> & { value: string }): ReactNode {
  const lines = value.split('\n').length;
  return (
    <textarea
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      {...props}
      value={value}
      rows={Math.min(lines, 8)}
      className="control block field-sizing-content h-auto max-h-44 resize-none py-[5px] font-mono text-xs/5"
      onKeyDown={(event) => {
        const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing);
        if (event.key !== 'Enter' || !isPlain || lines > 1) return;
        event.preventDefault();
        event.currentTarget.form?.requestSubmit();
      }}
    />
  );
}

export type Options = readonly (readonly [value: string, label: string])[];

export function Select({ options, className, ...props }: ComponentProps<'select'> & { options: Options }): ReactNode {
  return (
    <span className={clsx('relative block min-w-0', className)}>
      <select {...props} className="control appearance-none truncate pr-7">
        {options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-muted" />
    </span>
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  hideLabel?: boolean;
}

export function Switch({ label, checked, onChange, hideLabel }: SwitchProps): ReactNode {
  const id = useId();
  return (
    <span className="relative inline-flex items-center gap-2">
      <RadixSwitch.Root
        id={id}
        checked={checked}
        onCheckedChange={onChange}
        className="h-5 w-8.5 shrink-0 rounded-full bg-line-strong p-0.5 transition-colors data-[state=checked]:bg-accent"
      >
        <RadixSwitch.Thumb className="block size-4 rounded-full bg-white shadow-sm transition-transform data-[state=checked]:translate-x-3.5" />
      </RadixSwitch.Root>
      <label htmlFor={id} className={hideLabel ? 'sr-only' : undefined}>
        {label}
      </label>
    </span>
  );
}

export function Checkbox({ label, checked, onChange }: Omit<SwitchProps, 'hideLabel'>): ReactNode {
  return (
    <label className="flex items-center gap-2">
      <input
        type="checkbox"
        className="size-4 shrink-0 accent-accent"
        checked={checked}
        onChange={({ target }) => onChange(target.checked)}
      />
      {label}
    </label>
  );
}

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, label: ReactNode])[];
  onChange: (value: Value) => void;
}

export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
      className="inline-flex max-w-full shrink-0 flex-wrap gap-0.5 self-start rounded-md bg-line/60 p-0.5"
    >
      {options.map(([option, content]) => (
        <ToggleGroup.Item
          key={option}
          value={option}
          className="inline-flex h-7 grow items-center justify-center gap-1.5 rounded-[5px] px-2.5 font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink data-[state=on]:bg-raised data-[state=on]:text-ink data-[state=on]:shadow-xs data-[state=on]:ring-1 data-[state=on]:ring-line-strong/60"
        >
          {content}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
