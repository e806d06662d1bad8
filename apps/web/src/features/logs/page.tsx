'use client';

import { useQuery } from '@tanstack/react-query';
import { Lock, ScrollText } from 'lucide-react';
import { parseAsBoolean, parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { api, type Outputs } from '@/client/api.ts';
import { Select, Switch } from '@/ui/inputs.tsx';
import { Notice } from '@/ui/notice.tsx';
import { Empty, Loaded } from '@/ui/states.tsx';
import { useCurrentApplication } from '../application/context.ts';
import { SearchBox } from '../applications/filter-controls.tsx';
import { containerToShow, hasPrevious, podToShow, processOf } from './choose.ts';
import { KeptOutputs, KeptOutputsLink } from './kept-output.tsx';
import { LogViewer } from './viewer.tsx';

export function LogsPage(): ReactNode {
  const { ref, denials } = useCurrentApplication();
  const denial = denials.pods ?? denials.logs;
  const pods = useQuery(api.application.pods.queryOptions(ref, { enabled: !denial }));
  if (denial)
    return (
      <Empty icon={Lock} title="You can't see these logs">
        {denial}
      </Empty>
    );
  return (
    <>
      <Loaded query={pods} height="h-96">
        {(rows) => <Logs pods={rows} />}
      </Loaded>
      <KeptOutputs />
    </>
  );
}

const parsers = {
  process: parseAsString,
  pod: parseAsString,
  container: parseAsString,
  previous: parseAsBoolean.withDefault(false),
};

function Logs({ pods: all }: { pods: Outputs['application']['pods'] }): ReactNode {
  const { ref } = useCurrentApplication();
  const [wanted, setWanted] = useQueryStates(parsers);
  const [filter, setFilter] = useState('');
  const processes = [...new Set(all.map(processOf))];
  const process = wanted.process && processes.includes(wanted.process) ? wanted.process : '';
  const pods = all.filter((each) => !process || processOf(each) === process);
  const pod = pods.find(({ name }) => name === wanted.pod) ?? podToShow(pods);
  const container = pod?.containers.find(({ name }) => name === wanted.container) ?? (pod && containerToShow(pod));
  if (!pod || !container)
    return (
      <Empty icon={ScrollText} title="No pods">
        Logs appear here once the Application has a pod.
      </Empty>
    );
  const previous = wanted.previous && hasPrevious(container);
  return (
    <>
      {wanted.pod && wanted.pod !== pod.name && (
        <Notice>
          The pod {wanted.pod} is gone. This is the log of {pod.name}.
        </Notice>
      )}
      {wanted.process && !process && (
        <Notice>
          The process {wanted.process} has no pod now. This is the log of {pod.name}.
        </Notice>
      )}
      <div className="flex flex-wrap items-center gap-2">
        {processes.length > 1 && (
          <Select
            aria-label="Process"
            value={process}
            onChange={({ target }) => void setWanted({ process: target.value || null, pod: null, container: null })}
            options={[['', 'Any process'], ...processes.map((name) => [name, name] as const)]}
          />
        )}
        <Select
          aria-label="Pod"
          className="max-sm:grow"
          value={pod.name}
          onChange={({ target }) => void setWanted({ pod: target.value, container: null })}
          options={pods.map(({ name, status }) => [name, status === 'Running' ? name : `${name} (${status})`])}
        />
        <Select
          aria-label="Container"
          value={container.name}
          onChange={({ target }) => void setWanted({ pod: pod.name, container: target.value })}
          options={pod.containers.map(({ name, init }) => [name, init ? `${name} (init)` : name])}
        />
        <SearchBox label="Filter lines" value={filter} onChange={setFilter} />
        {container.restarts > 0 && (
          <Switch
            label="Previous container"
            checked={wanted.previous}
            onChange={(checked) => void setWanted({ previous: checked })}
          />
        )}
        <KeptOutputsLink />
      </div>
      <LogViewer
        key={[pod.name, container.name, previous].join()}
        source={{ ...ref, pod: pod.name, container: container.name, previous }}
        run={{ running: container.state === 'Running', restarts: container.restarts }}
        filter={filter}
      />
    </>
  );
}
