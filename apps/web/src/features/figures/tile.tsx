import type { ReactNode } from 'react';
import { Status } from '@/ui/status.tsx';
import { TimeChart } from '@/ui/time-chart.tsx';
import type { Figures } from './use-figures.ts';

export interface Measure {
  title: string;
  read: (figures: Figures) => number | undefined;
  format: (value: number) => string;
  /** Beside the value, such as its limit. */
  aside?: string | false | undefined;
  /** Below the value. */
  note?: string | undefined;
  isWarning?: boolean;
  /** The top of the chart, unless a value is higher. */
  top: number;
}

interface TileProps {
  measure: Measure;
  now: Figures | undefined;
  series: Figures[];
}

export function Tile({
  measure: { title, read, format, aside, note, isWarning, top },
  now,
  series,
}: TileProps): ReactNode {
  const value = now && read(now);
  const data = series.map((figures) => ({ at: figures.at * 1000, value: read(figures) }));
  return (
    <fieldset aria-label={title} className="min-w-0 bg-surface px-4 pt-3 pb-2">
      <h3 className="truncate text-xs font-medium text-muted">{title}</h3>
      <p className="mt-0.5 truncate tabular-nums">
        <span className="text-base font-semibold">{value === undefined ? '–' : format(value)}</span>{' '}
        {value !== undefined && <span className="text-muted">{aside}</span>}
      </p>
      <div className="h-5 truncate text-xs text-muted">{isWarning ? <Status tone="warn">{note}</Status> : note}</div>
      <TimeChart title={title} points={data} format={format} top={top} />
    </fieldset>
  );
}
