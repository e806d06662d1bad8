import type { ArchiveStatus } from '@berth/application';
import clsx from 'clsx';
import { DatabaseBackup, FolderClock, Rocket } from 'lucide-react';
import { type PointerEvent, type ReactNode, useState } from 'react';
import { Tooltip } from '@/ui/tooltip.tsx';
import { formatTime, type Point, spaced, toTarget } from './points.ts';

interface TimelineProps {
  archive: ArchiveStatus;
  points: Point[];
  start: number;
  end: number;
  onPick: (target: string, kind?: Point['kind']) => void;
}

/** How many markers fit side by side. A phone shows those that are twice as far apart, and the dialogs list all. */
const MARKERS = 16;
const ICONS = { release: Rocket, dump: DatabaseBackup, snapshot: FolderClock };

export function Timeline({ archive, points, start, end, onPick }: TimelineProps): ReactNode {
  const [hovered, setHovered] = useState<number>();
  const share = (ms: number): number => Math.min(1, Math.max(0, (ms - start) / (end - start)));
  const left = (ms: number): { left: string } => ({ left: `${share(ms) * 100}%` });
  const windows = (archive.windows ?? [])
    .map(({ from, to = archive.behindSince }) => ({ from: Date.parse(from), to: to ? Date.parse(to) : end }))
    .filter(({ to }) => to >= start);
  function timeAt(
    { clientX, currentTarget }: Pick<PointerEvent, 'clientX' | 'currentTarget'>,
    from: number,
    to: number,
  ): number {
    const box = currentTarget.getBoundingClientRect();
    const first = Math.max(from, start);
    return first + (to - first) * Math.min(1, Math.max(0, (clientX - box.left) / box.width));
  }

  function lane(kind: Point['kind']): ReactNode {
    const all = points.filter((point) => point.kind === kind && point.ms >= start);
    const shown = spaced(all, (end - start) / MARKERS);
    const [onPhone, Icon] = [spaced(shown, ((end - start) / MARKERS) * 2.5), ICONS[kind]];
    return (
      <div className="relative h-8">
        {shown.map((point) => (
          <Tooltip key={point.target} text={`${point.label}: ${formatTime(point.ms)}`}>
            <button
              type="button"
              aria-label={point.label}
              style={left(point.ms)}
              onClick={() => onPick(point.target, kind)}
              className={clsx(
                'absolute flex h-6 min-w-6 -translate-x-1/2 items-center justify-center gap-1 rounded-md border border-line-strong bg-surface px-1.5 text-xs font-medium tabular-nums shadow-xs hover:bg-subtle',
                'after:absolute after:left-1/2 after:h-2 after:w-px after:bg-line-strong',
                kind === 'release' ? 'top-0 after:top-full' : 'bottom-0 after:bottom-full',
                !onPhone.includes(point) && 'max-md:hidden',
              )}
            >
              <Icon className="size-3 text-muted" />
              {point.short}
            </button>
          </Tooltip>
        ))}
      </div>
    );
  }

  return (
    <fieldset aria-label="Timeline" className="min-w-0">
      <div className="px-4">
        {lane('release')}
        <div className="relative h-6 rounded-sm bg-line">
          {windows.map(({ from, to }) => (
            <button
              key={from}
              type="button"
              aria-label={`A time from ${formatTime(from)} to ${to === end ? 'now' : formatTime(to)}`}
              style={{ ...left(from), width: `${(share(to) - share(from)) * 100}%` }}
              className="absolute inset-y-0 min-w-1 cursor-crosshair rounded-sm bg-accent"
              onPointerMove={(event) => setHovered(timeAt(event, from, to))}
              onPointerLeave={() => setHovered(undefined)}
              // A key gives no position.
              onClick={(event) => onPick(toTarget(event.detail === 0 ? to : timeAt(event, from, to)))}
            />
          ))}
          {archive.backups
            ?.map(Date.parse)
            .filter((ms) => ms >= start)
            .map((ms) => (
              <span
                key={ms}
                style={left(ms)}
                className="pointer-events-none absolute top-2 ml-0.5 size-2 rounded-full bg-white ring-1 ring-accent"
              />
            ))}
          {hovered && <span style={left(hovered)} className="pointer-events-none absolute -inset-y-1 w-px bg-ink" />}
        </div>
        {lane('dump')}
        {points.some(({ kind }) => kind === 'snapshot') && lane('snapshot')}
      </div>
      <div className="mt-1 flex justify-between gap-3 text-xs text-muted tabular-nums">
        <span>{formatTime(start)}</span>
        <span className="font-medium text-ink">{hovered && formatTime(hovered)}</span>
        <span>Now</span>
      </div>
    </fieldset>
  );
}

export function Legend({ hasSnapshots }: { hasSnapshots: boolean }): ReactNode {
  const items: [string, ReactNode][] = [
    ['Restorable', <span key="" className="h-2.5 w-4 rounded-xs bg-accent" />],
    ['Not archived', <span key="" className="h-2.5 w-4 rounded-xs bg-line" />],
    ['Base backup', <span key="" className="size-2 rounded-full bg-white ring-1 ring-accent" />],
    ['Just before a release', <Rocket key="" className="size-3" />],
    ['Dump', <DatabaseBackup key="" className="size-3" />],
  ];
  if (hasSnapshots) items.push(["A volume's snapshot", <FolderClock key="" className="size-3" />]);
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
      {items.map(([label, mark]) => (
        <li key={label} className="flex items-center gap-1.5">
          {mark}
          {label}
        </li>
      ))}
    </ul>
  );
}
