'use client';

import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

/** Something the user can do: the same list feeds a menu and the command palette. */
export interface Action {
  label: string;
  icon: LucideIcon;
  run: () => void;
  disabledReason?: string | undefined;
  danger?: boolean;
}

interface MenuProps {
  heading?: ReactNode;
  actions: Action[];
  children: ReactElement;
}

/** The reason that disables the most actions, if that is several. */
function sharedReason(actions: Action[]): string | undefined {
  const reasons = actions.flatMap(({ disabledReason }) => disabledReason ?? []);
  const count = (reason: string): number => reasons.filter((each) => each === reason).length;
  return reasons.filter((reason) => count(reason) > 1).sort((a, b) => count(b) - count(a))[0];
}

export function Menu({ heading, actions, children }: MenuProps): ReactNode {
  const shared = sharedReason(actions);
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="end"
          sideOffset={6}
          collisionPadding={8}
          className="floating max-w-80 min-w-52 p-1"
        >
          {heading && (
            <DropdownMenu.Label className="-mx-1 mb-1 border-b px-3 pt-1.5 pb-2 wrap-anywhere">
              {heading}
            </DropdownMenu.Label>
          )}
          {shared && (
            <DropdownMenu.Label className="-mx-1 mb-1 border-b px-3 pt-1.5 pb-2 text-xs text-muted wrap-anywhere">
              {shared}
            </DropdownMenu.Label>
          )}
          {actions.map((action) => (
            <DropdownMenu.Item
              key={action.label}
              disabled={Boolean(action.disabledReason)}
              onSelect={action.run}
              className="cursor-pointer rounded-md px-2 py-1.5 outline-none data-disabled:cursor-not-allowed data-highlighted:bg-subtle"
            >
              <ActionLabel action={action} isExplained={action.disabledReason === shared} />
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** `isExplained`: its reason is on the screen already. */
export function ActionLabel({ action, isExplained }: { action: Action; isExplained?: boolean }): ReactNode {
  return (
    <span className={clsx('flex gap-2.5', action.disabledReason ? 'text-muted' : action.danger && 'text-bad')}>
      <action.icon className="mt-[3px] size-3.5 shrink-0 opacity-70" />
      <span>
        {action.label}
        {action.disabledReason && (
          <span className={isExplained ? 'sr-only' : 'block text-xs'}>{action.disabledReason}</span>
        )}
      </span>
    </span>
  );
}
