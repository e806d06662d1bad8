import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import { Collapsible } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Outputs } from '@/client/api.ts';
import { applicationPath } from '@/client/routes.ts';
import { FieldChanges } from '@/ui/field-changes.tsx';
import { formatDuration, plural, withLocalTimes } from '@/ui/format.ts';
import { LongName } from '@/ui/long-name.tsx';
import { ObjectChip } from '@/ui/object-chip.tsx';
import { Badge, Status } from '@/ui/status.tsx';
import { Ago } from '@/ui/time.tsx';
import { triggerWords } from './words.ts';

type HistoryRecord = Outputs['history']['list']['items'][number];

/** `named`: the list spans Applications, so each entry says whose it is. */
export function Entry({ record, named }: { record: HistoryRecord; named: boolean }): ReactNode {
  const failed = record.outcome === 'failed';
  return (
    <Collapsible.Root asChild>
      <li>
        <Collapsible.Trigger className="group flex min-h-11 w-full items-center gap-x-3 gap-y-0.5 px-4 py-2 text-left -outline-offset-2 hover:bg-subtle/60 max-lg:flex-wrap">
          <ChevronRight className="size-3.5 shrink-0 text-muted transition-transform group-data-[state=open]:rotate-90 max-lg:hidden" />
          <span className="shrink-0 lg:w-21">
            <Status tone={failed ? 'bad' : 'good'}>
              {failed ? 'Failed' : record.trigger === 'recovery' ? 'Ready' : 'Changed'}
            </Status>
          </span>
          {named && (
            <span title={`${record.namespace}/${record.name}`} className="max-w-36 shrink-0 font-medium lg:w-36">
              <LongName>{record.name}</LongName>
            </span>
          )}
          <span className="flex shrink-0 lg:w-24">
            <Badge>{triggerWords[record.trigger]}</Badge>
          </span>
          <span className="flex min-w-0 flex-1 gap-2 max-lg:order-last max-lg:basis-full">
            <span className="truncate">{withLocalTimes(record.message)}</span>
            {record.late && <Badge>Found late</Badge>}
            {record.count > 1 && <span className="font-medium text-bad tabular-nums">×{record.count}</span>}
          </span>
          <span className="max-w-44 truncate text-muted max-sm:hidden">{record.actor}</span>
          <span className="w-14 shrink-0 text-right text-muted tabular-nums max-sm:hidden">
            {formatDuration(record.durationMs)}
          </span>
          <span className="ml-auto shrink-0 text-right text-muted lg:w-15">
            <Ago of={record.at} />
          </span>
        </Collapsible.Trigger>
        <Collapsible.Content className="space-y-3 border-t bg-canvas px-4 py-3 lg:pl-10.5">
          <p className={clsx('wrap-anywhere', failed && 'text-bad')}>{withLocalTimes(record.message)}</p>
          {record.late && (
            <p className="text-muted">Berth was not running when this happened. The time is when it found out.</p>
          )}
          <p className="text-muted">
            <Link href={applicationPath(record, 'history')} prefetch={false} className="link">
              {record.namespace}/{record.name}
            </Link>
            {` · generation ${record.generation} · ${new Date(record.at).toLocaleString()} · took ${formatDuration(record.durationMs)}`}
            {record.actor && ` · by ${record.actor}`}
            {record.count > 1 && ` · ${record.count} times since ${new Date(record.firstAt).toLocaleString()}`}
          </p>
          <div className="flex flex-wrap gap-1.5 empty:hidden">
            {record.changes.map(({ kind, name, action, fields, omitted }, index) => (
              <div key={index} className={clsx('space-y-1.5', fields.length > 0 && 'basis-full')}>
                <ObjectChip verb={action} kind={kind} name={name} />
                {fields.length > 0 && <FieldChanges changes={fields} />}
                {omitted && <p className="text-muted">Left out for its size: {plural(omitted, 'changed field')}.</p>}
              </div>
            ))}
          </div>
        </Collapsible.Content>
      </li>
    </Collapsible.Root>
  );
}
