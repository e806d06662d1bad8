import { type KeptOutput, outputText, outputTitle } from '@berth/application';
import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/client/api.ts';
import { Button } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { download } from '@/ui/copy.tsx';
import { withLocalTimes } from '@/ui/format.ts';
import { Loaded } from '@/ui/states.tsx';
import { useCurrentApplication } from '../application/context.ts';

function Output({ output, height }: { output: KeptOutput; height: string }): ReactNode {
  const text = outputText(output);
  return (
    <figure aria-label="Kept output" className="overflow-clip rounded-md border bg-surface">
      <figcaption className="flex items-center gap-3 border-b py-1 pr-1 pl-3 text-xs text-muted">
        <span className="min-w-0 flex-1 wrap-anywhere">{withLocalTimes(outputTitle(output))}</span>
        <Button
          variant="ghost"
          icon={Download}
          aria-label="Download this output"
          onClick={() => download(`${output.pod}-${output.container}.log`, text)}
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

/** All that is kept, for a user who may read logs. */
export function KeptOutputs(): ReactNode {
  const { ref, app } = useCurrentApplication();
  const hasAny = !!app.status.outputs;
  const { data = [] } = useQuery(api.application.outputs.queryOptions(ref, { enabled: hasAny }));
  if (!hasAny || data.length === 0) return null;
  // A release's failure is often its process's last crash too.
  const distinct = data.filter(({ run }, index) => data.findIndex((each) => each.run === run) === index);
  return (
    <Card title="Kept output" description="Of failed releases, and of each process's last crash or failed run.">
      {distinct.map((output) => (
        <Output key={output.name} output={output} height="max-h-72" />
      ))}
    </Card>
  );
}
