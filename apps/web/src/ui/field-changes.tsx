import type { FieldChange } from '@berth/application';
import type { ReactNode } from 'react';
import { showValue } from './field-value.ts';

export function FieldChanges({ changes }: { changes: FieldChange[] }): ReactNode {
  const value = (sign: string, text: string | undefined, look: string): ReactNode =>
    text !== undefined && (
      <span className={`flex ${look}`}>
        <span className="w-7 shrink-0 text-center select-none">{sign}</span>
        <span className="min-w-0 whitespace-pre-wrap">{text || '""'}</span>
      </span>
    );
  return (
    <ul
      aria-label="Changed fields"
      className="divide-y overflow-clip rounded-md border bg-surface font-mono text-xs/5.5 wrap-anywhere"
    >
      {changes.map(({ path, before, after }) => (
        <li key={path}>
          <span className="block px-2.5 py-0.5 text-muted">{path}</span>
          {value('-', before && showValue(path, before), 'bg-bad/8 text-bad')}
          {value('+', after && showValue(path, after), 'bg-good/8 text-good')}
        </li>
      ))}
    </ul>
  );
}
