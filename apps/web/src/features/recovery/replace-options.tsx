import { type ApplicationResource, type RestoreOptions, restoreRequest } from '@berth/application';
import { restoreConsequences } from '@berth/commands';
import type { ReactNode } from 'react';
import { Checkbox } from '@/ui/inputs.tsx';
import { Notice } from '@/ui/notice.tsx';

interface ReplaceOptionsProps {
  title: string;
  /** Whose spec and status say where `target` is read from. */
  resource: ApplicationResource;
  target: string;
  options: RestoreOptions;
  onChange: (options: RestoreOptions) => void;
  children?: ReactNode;
}

/** The choices of whatever replaces data, and what follows from them. */
export function ReplaceOptions({
  title,
  resource,
  target,
  options,
  onChange,
  children,
}: ReplaceOptionsProps): ReactNode {
  const sentences = restoreConsequences(resource, restoreRequest(target, options), 'To avoid that, hold the app.');
  return (
    <>
      <div className="flex flex-col gap-2">
        <Checkbox
          label="Hold the app: stop it from the start"
          checked={!!options.holds}
          onChange={(holds) => onChange({ ...options, holds })}
        />
        <Checkbox
          label="Don't keep the previous data"
          checked={!!options.skipsUndo}
          onChange={(skipsUndo) => onChange({ ...options, skipsUndo })}
        />
      </div>
      <Notice tone={options.skipsUndo ? 'bad' : 'warn'} title={title}>
        {sentences.join(' ')}
        {children}
      </Notice>
    </>
  );
}
