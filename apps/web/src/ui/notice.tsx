import clsx from 'clsx';
import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { StatusIcon, type Tone, tones } from './status.tsx';

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
  /** Over its whole width. */
  below?: ReactNode;
}

export function Notice({ tone, title, action, children, below }: NoticeProps): ReactNode {
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={clsx('flex flex-wrap gap-2.5 rounded-lg border px-3.5 py-3', tones[tone ?? 'neutral'].tint)}
    >
      {tone ? <StatusIcon tone={tone} className="mt-0.5 size-4" /> : <Info className="mt-0.5 size-4 text-muted" />}
      <div className="min-w-0 flex-1 basis-48 space-y-0.5 wrap-anywhere">
        {title && <p className="font-medium">{title}</p>}
        {children && <div>{children}</div>}
      </div>
      {action && (
        <div className="-my-1.5 -mr-2 flex flex-wrap items-start gap-2 max-sm:my-0 max-sm:ml-6.5">{action}</div>
      )}
      {below && <div className="min-w-0 basis-full sm:pl-6.5">{below}</div>}
    </div>
  );
}
