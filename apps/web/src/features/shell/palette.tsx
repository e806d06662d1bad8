import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { Plus, Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { api } from '@/client/api.ts';
import { useCreateDenial } from '@/client/rights.ts';
import { applicationPath } from '@/client/routes.ts';
import { LongName } from '@/ui/long-name.tsx';
import { type Action, ActionLabel } from '@/ui/menu.tsx';
import { HealthStatus } from '../applications/health.tsx';
import { useCommonActions } from './account-menu.tsx';
import { sections } from './navigation.ts';

const itemClass = 'flex cursor-pointer justify-between gap-4 rounded-md px-2.5 py-2 data-[selected=true]:bg-line/70';

export function Palette({ pageActions, onClose }: { pageActions: Action[]; onClose: () => void }): ReactNode {
  const router = useRouter();
  const [typed, setTyped] = useState('');
  const search = typed.trim().toLowerCase();
  const found = useQuery(
    api.application.list.queryOptions({ search, limit: 6 }, { placeholderData: keepPreviousData }),
  );
  // Results arrive after the keystroke. Until then, Enter must not open one that only an earlier search found.
  const applications = (found.data?.items ?? []).filter(
    ({ name }) => !found.isPlaceholderData || name.includes(search),
  );
  const general: Action[] = [
    { label: 'New application', icon: Plus, run: () => router.push('/new'), disabledReason: useCreateDenial() },
    ...sections.map(({ label, icon, href }) => ({ label: `Go to ${label}`, icon, run: () => router.push(href) })),
    ...useCommonActions(),
  ];
  const matching = (actions: Action[]): Action[] => actions.filter(({ label }) => label.toLowerCase().includes(search));

  const choose = (run: () => void) => () => {
    onClose();
    run();
  };
  const group = (heading: string, actions: Action[]): ReactNode =>
    actions.length > 0 && (
      <Command.Group heading={heading}>
        {actions.map((action) => (
          <Command.Item
            key={action.label}
            value={action.label}
            disabled={Boolean(action.disabledReason)}
            onSelect={choose(action.run)}
            className={itemClass}
          >
            <ActionLabel action={action} />
          </Command.Item>
        ))}
      </Command.Group>
    );

  // In a search they come first, so that late results never push the selected command down.
  const commands = group('Berth', matching(general));

  return (
    <Command.Dialog
      open
      loop
      label="Command palette"
      shouldFilter={false}
      onOpenChange={onClose}
      overlayClassName="fixed inset-0 z-40 bg-black/45"
      contentClassName="floating fixed inset-x-3 top-[12dvh] mx-auto max-w-xl"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="size-4 text-muted" />
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          maxLength={200}
          placeholder="Find an Application or a command"
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted"
        />
      </div>
      <Command.List className="max-h-[60dvh] overflow-y-auto p-1.5 **:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-xs **:[[cmdk-group-heading]]:text-muted">
        <Command.Empty className="py-8 text-center text-muted">Nothing matches.</Command.Empty>
        {group('This Application', matching(pageActions))}
        {search && commands}
        {applications.length > 0 && (
          <Command.Group heading="Applications">
            {applications.map((row) => (
              <Command.Item
                key={row.uid}
                value={row.uid}
                onSelect={choose(() => router.push(applicationPath(row)))}
                className={itemClass}
              >
                <span className="flex min-w-0 gap-1">
                  <LongName>{row.displayName || row.name}</LongName>{' '}
                  <span className="truncate text-muted">{row.namespace}</span>
                </span>
                <HealthStatus state={row.health.state} />
              </Command.Item>
            ))}
          </Command.Group>
        )}
        {!search && commands}
      </Command.List>
    </Command.Dialog>
  );
}
