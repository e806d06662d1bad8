import { type KeptOutput, outputNames, outputText, RELEASE } from '@berth/application';
import { useQuery } from '@tanstack/react-query';
import { ArrowDown, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/client/api.ts';
import { Button, buttonClass } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { download } from '@/ui/copy.tsx';
import { Loaded } from '@/ui/states.tsx';
import { Ago } from '@/ui/time.tsx';
import { useCurrentApplication } from '../application/context.ts';

function Output({ output, height }: { output: KeptOutput; height: string }): ReactNode {
  const { process, release, pod, container, exitCode, at } = output;
  const text = outputText(output);
  const about = [release && `Release ${release}`, process === RELEASE ? 'command' : process].filter(Boolean);
  return (
    <figure aria-label="Kept output" className="overflow-clip rounded-md border bg-surface">
      <figcaption className="flex items-center gap-3 border-b py-1 pr-1 pl-3 text-xs text-muted">
        <span className="min-w-0 flex-1 wrap-anywhere">
          <span className="font-medium text-ink">{about.join(' · ')}</span> ·{' '}
          {exitCode === undefined ? 'had not ended' : `exit ${exitCode}`} · <Ago of={at} />
        </span>
        <code className="truncate max-sm:hidden">
          {pod}/{container}
        </code>
        <Button
          variant="ghost"
          icon={Download}
          aria-label="Download this output"
          onClick={() => download(`${pod}-${container}.log`, text)}
        />
      </figcaption>
      <pre
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a keyboard must be able to scroll it
        tabIndex={0}
        className={`${height} overflow-y-auto px-3 py-2 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere -outline-offset-2`}
      >
        {text || 'The container wrote nothing.'}
      </pre>
    </figure>
  );
}

export function KeptOutputOf({ name, height = 'max-h-72' }: { name: string; height?: string }): ReactNode {
  const query = useQuery(api.application.outputs.queryOptions({ ...useCurrentApplication().ref, only: name }));
  return (
    <Loaded query={query} height="h-24">
      {([output]) => output && <Output output={output} height={height} />}
    </Loaded>
  );
}

const ANCHOR = 'kept-output';

/** The log fills the screen, and would hide that there is more below it. */
export function KeptOutputsLink(): ReactNode {
  return (
    useCurrentApplication().app.status.outputs && (
      <a href={`#${ANCHOR}`} className={buttonClass()}>
        <ArrowDown className="size-3.5" /> Kept output
      </a>
    )
  );
}

/** All that is kept, for a user who may read logs. */
export function KeptOutputs(): ReactNode {
  const { ref, app } = useCurrentApplication();
  const hasAny = !!app.status.outputs;
  const { data = [] } = useQuery(api.application.outputs.queryOptions(ref, { enabled: hasAny }));
  if (!hasAny || data.length === 0) return null;
  // A release's failure is often its process's last crash too.
  const isRepeat = ({ name, process, run }: KeptOutput): boolean =>
    name === outputNames.process(process) && data.some((each) => each.run === run && each.name !== name);
  const distinct = data.filter((output) => !isRepeat(output));
  return (
    <div id={ANCHOR} className="scroll-mt-28">
      <Card title="Kept output" description="Of failed releases, and of each process's last crash or failed run.">
        {distinct.map((output) => (
          <Output key={output.name} output={output} height="max-h-72" />
        ))}
      </Card>
    </div>
  );
}
