import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '@/client/api.ts';
import { Button } from '@/ui/button.tsx';
import { download, Snippet } from '@/ui/copy.tsx';
import { Dialog } from '@/ui/dialog.tsx';
import { Checkbox } from '@/ui/inputs.tsx';
import { Notice } from '@/ui/notice.tsx';
import { Loaded } from '@/ui/states.tsx';
import { exportManifest } from '../../manifest/export.ts';
import { useCurrentApplication } from '../context.ts';
import type { Closable } from './dialogs.tsx';

export function ExportDialog({ onClose }: Closable): ReactNode {
  const { ref, app } = useCurrentApplication();
  const [kept, setKept] = useState<string[]>([]);
  const query = useQuery(
    api.application.edit.queryOptions(ref, { gcTime: 0, select: ({ resource }) => exportManifest(resource, kept) }),
  );
  return (
    <Dialog
      wide
      title={`Export ${ref.name}`}
      description={`A manifest for any namespace${app.config ? ', without the configuration' : ''}. Read its commands and annotations before you share it.`}
      onClose={onClose}
      onSubmit={() => query.data && download(`${ref.name}.yaml`, query.data.yaml)}
      actions={
        <Button type="submit" variant="primary" icon={Download} busy={query.isPending}>
          Download
        </Button>
      }
    >
      <Loaded query={query} height="h-64">
        {({ yaml, hidden, literals }) => (
          <>
            {literals.length > 0 && (
              <fieldset className="min-w-0 space-y-1.5 wrap-anywhere">
                <legend className="mb-1.5 font-medium">Keep the values that are no secrets</legend>
                {literals.map(({ id, name, value }) => (
                  <Checkbox
                    key={id}
                    label={`${name}=${value}`}
                    checked={kept.includes(id)}
                    onChange={(isKept) => setKept(isKept ? [...kept, id] : kept.filter((each) => each !== id))}
                  />
                ))}
              </fieldset>
            )}
            {hidden.length > 0 && (
              <Notice tone="warn" title="This won't apply until you fill in the hidden values">
                Put each back, or move it to the configuration: {hidden.join(', ')}.
              </Notice>
            )}
            <Snippet label="the manifest" text={yaml} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
