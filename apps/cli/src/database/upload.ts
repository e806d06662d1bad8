import { Readable } from 'node:stream';
import {
  ACTIONS,
  type ApplicationResource,
  applicationKind,
  GROUP,
  isRestoring,
  PLURAL,
  type RestoreOptions,
  restoreRequest,
  UPLOAD_PATH,
} from '@berth/application';
import { ACTION_COMMANDS, type Asked, type Progress } from '@berth/commands';
import { isKubeError, messageOf } from '@berth/kube';
import { ask, FIELD_MANAGER } from '../commands/ask.ts';
import { follow } from '../commands/follow.ts';
import { assertRights, EXEC_RIGHTS } from '../commands/rights.ts';
import type { Session } from '../commands/session.ts';
import { exec } from '../run/exec.ts';
import { note } from '../terminal.ts';
import { announce, printRestored } from './restore.ts';

const RECEIVE = ['sh', '-c', `until [ -p ${UPLOAD_PATH} ]; do sleep 0.1; done; cat >${UPLOAD_PATH}`];
const DEFAULT_TIMEOUT_MS = 24 * 3_600_000;
/** When the pod stops taking the dump, the status soon says why. A cancel before that would hide the cause. */
const CAUSE_MS = 20_000;

interface Upload {
  pod?: string;
  isWhole?: boolean;
  failure?: { message: string; countsAt: number };
}

function send(session: Session, name: string, dump: AsyncIterable<Buffer>): Upload {
  const upload: Upload = { pod: name };
  const fail = (message: string, delay: number): void => {
    upload.failure ??= { message, countsAt: performance.now() + delay };
  };
  // The stream stays open after a failed read, since the pod would take its end for the end of the dump.
  async function* read(): AsyncGenerator<Buffer> {
    try {
      yield* dump;
    } catch (error) {
      fail(`Can't read the dump: ${messageOf(error)}`, 0);
      await new Promise(() => undefined);
    }
  }
  const pod = { metadata: { name, namespace: session.ref.namespace } };
  exec(session, { pod, container: 'import' }, { command: RECEIVE, input: Readable.from(read()) }).then(
    (exitCode) => (exitCode === 0 ? (upload.isWhole = true) : fail('The pod has stopped taking the dump.', CAUSE_MS)),
    (error: unknown) => fail(`Can't send the dump: ${messageOf(error)}`, CAUSE_MS),
  );
  return upload;
}

/** Cancels the request `value`, and no other. One that has failed is removed, since the command has said why. */
export async function withdraw({ client, ref }: Session, value: string): Promise<void> {
  const live = await client.get(applicationKind, ref);
  const { restore } = live?.status?.database ?? {};
  const isOwn = restore?.request === value;
  if (!live || (isOwn && restore.phase === 'Succeeded')) return;
  const path = `/metadata/annotations/${ACTIONS.restore.replace('/', '~1')}`;
  const hasEnded = isOwn && !isRestoring(restore);
  const waitsForAnother = !isOwn && isRestoring(restore);
  const change =
    hasEnded || waitsForAnother ? { op: 'remove', path } : { op: 'replace', path, value: restoreRequest('cancel') };
  const options = { type: 'json', fieldManager: FIELD_MANAGER } as const;
  try {
    await client.patch(applicationKind, ref, [{ op: 'test', path, value }, change], options);
    if (!hasEnded) note('Cancelled the import.');
  } catch (error) {
    // A failed `test`: the annotation is someone else's by now.
    if (!isKubeError(error, 422)) throw error;
  }
}

/** Asks for a restore whose source is this dump, sends it to the pod that the status names, and follows to the end. */
export async function importAsRestore(
  session: Session,
  dump: AsyncIterable<Buffer>,
  options: RestoreOptions,
  timeout = DEFAULT_TIMEOUT_MS,
): Promise<void> {
  const { name } = session.ref;
  const value = restoreRequest('import', options);
  await assertRights(session, [{ verb: 'patch', group: GROUP, resource: PLURAL, name }, ...EXEC_RIGHTS]);
  announce(session.resource, value);

  let upload: Upload = {};
  let [hasFailed, hasReturned] = [false, false];
  let asking: Promise<Asked> | undefined;
  // Clean-ups run in reverse, so the cancel comes before the end of the stream.
  const sending = { ...session, cleanUp: session.cleanUp.use(new AsyncDisposableStack()) };
  session.cleanUp.defer(async () => {
    if (!asking) return;
    if (upload.isWhole && !hasFailed) {
      if (!hasReturned) note(`The dump has arrived, so the import goes on. To cancel: berth db restore ${name} cancel`);
      return;
    }
    await asking.catch(() => undefined);
    await withdraw(session, value).catch((error: unknown) => {
      note(`Can't cancel the import: ${messageOf(error)}. Run: berth db restore ${name} cancel`);
    });
  });

  const deadline = performance.now() + timeout;
  const command = ACTION_COMMANDS.restore;
  const judge = (live: ApplicationResource, asked: Asked): Progress => {
    const progress = command.progress(live, asked);
    const { request, phase, uploadPod } = live.status?.database?.restore ?? {};
    hasFailed = request === value && phase === 'Failed';
    if (progress.state !== 'waiting' && progress.state !== 'outdated') return progress;
    const pod = request === value ? uploadPod : undefined;
    if (pod && !upload.pod && !sending.cleanUp.disposed) upload = send(sending, pod, dump);
    if (pod && pod !== upload.pod)
      upload = { pod, failure: { message: 'The pod that took the dump is gone.', countsAt: 0 } };
    const { failure } = upload;
    if (pod && failure && performance.now() >= failure.countsAt) return { state: 'failed', message: failure.message };
    return !upload.isWhole && performance.now() >= deadline
      ? { state: 'failed', message: `The dump wasn't sent within ${timeout / 1000} s. Raise --timeout.` }
      : progress;
  };
  const write = (): Promise<Asked> => (asking = ask(session, command, { value }));
  const done = await follow(session, { timeout }, { write, progress: judge }).finally(() => (hasReturned = true));
  printRestored(session.ref, done);
}
