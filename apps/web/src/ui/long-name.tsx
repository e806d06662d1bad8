import type { ReactNode } from 'react';

const KEPT_END = 10;

/** Gives way in its middle where room is short, since long names mostly differ at their ends. */
export function LongName({ children: name }: { children: string }): ReactNode {
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  if (letters.length <= KEPT_END + 4) return <span className="block truncate">{name}</span>;
  return (
    <span className="flex min-w-0">
      {/* Screen readers and the browser's search would take two boxes for two words. */}
      <span className="sr-only">{name}</span>
      <span
        aria-hidden
        data-text={letters.slice(0, -KEPT_END).join('')}
        className="overflow-hidden text-ellipsis whitespace-pre before:content-[attr(data-text)]"
      />
      <span
        aria-hidden
        data-text={letters.slice(-KEPT_END).join('')}
        className="shrink-0 whitespace-pre before:content-[attr(data-text)]"
      />
    </span>
  );
}
