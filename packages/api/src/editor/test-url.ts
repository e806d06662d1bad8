import type { ApplicationSpec, SecretKeyRef } from '@berth/application';
import { rightTo } from '../access/rights.ts';
import type { User } from '../access/user.ts';
import { ApiError } from '../errors.ts';
import type { Services } from '../services.ts';
import type { ApplicationRef } from '../trpc.ts';

type Tester = Pick<Services, 'operator'> & { user: User };

const TESTS_AT_ONCE = 4;
const running = new WeakMap<User, number>();

/** The request comes from Berth's own network, so it is only for users who could make the operator send it anyway. */
async function asAuthor<Result>(user: User, namespace: string, test: () => Promise<Result>): Promise<Result> {
  if (!(await user.can(rightTo('edit', { namespace })))) await user.require(rightTo('create', { namespace }));
  const count = (by: number): unknown => running.set(user, (running.get(user) ?? 0) + by);
  if (running.get(user) === TESTS_AT_ONCE) throw new ApiError('TOO_MANY_REQUESTS', 'Wait for your other tests to end.');
  count(1);
  return test().finally(() => count(-1));
}

export function testUrl(
  { user, operator }: Tester,
  test: { namespace: string; source: NonNullable<ApplicationSpec['externalsecret']>; serviceAccountName?: string },
): ReturnType<Services['operator']['testSource']> {
  return asAuthor(user, test.namespace, () => operator.testSource({ ...test, client: user.client }));
}

export async function testWebhook(
  { user, operator }: Tester,
  test: ApplicationRef & { urlSecretRef: SecretKeyRef },
): Promise<{ ok: true } | { ok: false; message: string }> {
  const message = await asAuthor(user, test.namespace, () => operator.testWebhook({ ...test, client: user.client }));
  return message ? { ok: false, message } : { ok: true };
}
