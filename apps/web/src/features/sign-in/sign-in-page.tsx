'use client';

import type { SignInCause } from '@berth/server';
import { useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '@/client/api.ts';
import { Button, buttonClass } from '@/ui/button.tsx';
import { Snippet } from '@/ui/copy.tsx';
import { Field, Input } from '@/ui/inputs.tsx';
import { Notice } from '@/ui/notice.tsx';
import { Logo } from '@/ui/page.tsx';
import { Loaded } from '@/ui/states.tsx';
import type { Tone } from '@/ui/status.tsx';

const causes: Record<SignInCause, [Tone, string]> = {
  token: ['bad', 'That token was not accepted. It may be incomplete, or have expired.'],
  oidc: ['bad', 'The identity provider did not complete the sign-in. Try again.'],
  untrusted: [
    'bad',
    "You signed in, but the cluster doesn't trust this identity provider. Tell whoever installed Berth.",
  ],
  cluster: ['bad', "Berth can't reach the cluster to check who you are. Try again in a moment."],
  busy: ['warn', 'The cluster is too busy to check who you are. Try again in a moment.'],
  store: ['bad', "Berth couldn't store your tokens. Its log has the cause."],
  ended: ['warn', 'Your session has ended. It expired or was signed out, or the token behind it is no longer valid.'],
  'signed-out': ['good', 'You are signed out.'],
  'signed-out-here': [
    'warn',
    "You are signed out in this browser. Berth could not store that yet, so a copy of the session's cookie may still work.",
  ],
};

export function SignInPage(): ReactNode {
  const query = useSearchParams();
  const next = query.get('next') ?? '/';
  const cause = Object.entries(causes).find(([name]) => name === query.get('error'))?.[1];
  const methods = useQuery(api.session.methods.queryOptions());
  return (
    <main className="mx-auto max-w-104 space-y-6 px-4 pt-[14dvh]">
      <title>Sign in · Berth</title>
      <div className="flex justify-center">
        <Logo />
      </div>
      <div className="space-y-5 rounded-xl border bg-surface p-6 shadow-sm">
        <h1 className="text-xl font-semibold tracking-tight">Sign in</h1>
        <Notice tone={cause?.[0]}>{cause?.[1] ?? 'This browser has no session, or it has expired.'}</Notice>
        <Loaded query={methods} height="h-40">
          {({ mode, oidc }) => (
            <>
              <p className="text-muted">
                {mode === 'local'
                  ? 'Open the link that Berth printed when it started, or paste its token here.'
                  : 'Use your Kubernetes identity. You can see and do here what the cluster lets you.'}
              </p>
              {oidc && (
                <div className="grid border-b pb-5">
                  <a href={`/auth/oidc?${new URLSearchParams({ next })}`} className={buttonClass('primary')}>
                    Continue with single sign-on
                  </a>
                </div>
              )}
              <form method="post" action="/auth/token" className="grid gap-3">
                <input type="hidden" name="next" value={next} />
                <Field label="Token">{(control) => <Input {...control} name="token" type="password" required />}</Field>
                <Button type="submit" variant={oidc ? 'secondary' : 'primary'}>
                  Sign in
                </Button>
              </form>
              {mode === 'kubernetes' && (
                <div className="space-y-1.5">
                  <p className="text-xs text-muted">To get a token for a ServiceAccount:</p>
                  <Snippet label="the command" text="kubectl create token NAME -n NAMESPACE" />
                </div>
              )}
            </>
          )}
        </Loaded>
      </div>
    </main>
  );
}
