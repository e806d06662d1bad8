import type { ReactNode } from 'react';
import { humanize } from '@/ui/format.ts';

/** A new tab keeps the status in view, and its page load is what lets `:target` mark the entry. */
export function ReasonLink({ reason }: { reason: string }): ReactNode {
  return (
    <a
      href={`/help#${encodeURIComponent(reason)}`}
      target="_blank"
      rel="noopener"
      className="inline-block text-xs underline"
    >
      Help: {humanize(reason)}
    </a>
  );
}
