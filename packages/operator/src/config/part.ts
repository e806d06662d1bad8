import { type Application, configSecretName, differ, MOST_VARIABLES } from '@berth/application';
import {
  type ConditionFinding,
  desired,
  type Part,
  type Plan,
  progressing,
  type Report,
  ready,
  stalled,
} from '@berth/plan';
import { ConfigObserver, fromCache, type Observed } from './observer.ts';
import { changeOf, isVariable, renderSnapshot } from './snapshot.ts';

const WAITING = { waitingFor: 'the configuration' };
const SETTLING = progressing('ConfigChanging', 'The configuration has changed, and is about to be released.');

const names = (of: object = {}): string[] => Object.keys(of).sort().slice(0, MOST_VARIABLES);

function withoutSource(secretName: string, last: string | undefined, data?: object): Report {
  const cause = `The Secret ${secretName} with the configuration doesn't exist.`;
  const status = { config: { secretName, snapshot: last, names: data && names(data) } };
  if (!last)
    return { readiness: stalled('ConfigMissing', `${cause} Set a variable, or create it.`), binding: WAITING, status };
  const message = `${cause} The pods keep their variables, which the Secret ${last} has. Setting a variable makes it again, with all of them.`;
  return { readiness: ready('Degraded', message), degraded: [{ reason: 'ConfigMissing', message }], status };
}

const leftOut = (keys: string[]): ConditionFinding[] =>
  keys.slice(0, 5).map((name) => ({
    reason: 'InvalidVariable',
    message: `No pod gets the variable ${name}, since its value isn't text or is longer than 128 KiB.`,
  }));

function plan(app: Application, { history, snapshots, source, settlingMs = 0, isAssumed }: Observed): Plan {
  const secretName = configSecretName(app.name, app);
  const used = history.releases.flatMap(({ content }) => content.config ?? []);
  const last = history.releases[0].content.config;
  const keep = (but?: string): Plan['sequences'][number] =>
    desired(
      snapshots.filter(({ metadata: { name } }) => used.includes(name) && name !== but),
      'leave',
    );
  if (!app.config || isAssumed) return { sequences: [keep()], report: () => ({}) };
  const before = snapshots.find(({ metadata }) => metadata.name === last);
  if (!source) return { sequences: [keep()], report: () => withoutSource(secretName, last, before?.data) };

  const entries = Object.entries(source.data ?? {});
  const data = Object.fromEntries(entries.filter(isVariable));
  const same = [before, ...snapshots].find((each) => each && !differ(each.data ?? {}, data));
  const snapshot = same ?? renderSnapshot(app, source, data);
  const { name } = snapshot.metadata;
  const unreleased = (): Report => ({
    readiness: SETTLING,
    binding: last ? undefined : WAITING,
    status: { config: { secretName, snapshot: last, names: names(before?.data) } },
  });
  if (last && name !== last && settlingMs > 0)
    return { sequences: [keep()], report: () => ({ ...unreleased(), recheckMs: settlingMs }) };
  return {
    sequences: [[{ object: snapshot, write: same ? 'leave' : 'replace', quiet: true }], keep(name)],
    report(results) {
      if (!results(snapshot).live && !app.suspend) return unreleased();
      const count = Object.keys(data).length;
      return {
        readiness: ready('Available', `The Secret ${secretName} has ${count} variable${count === 1 ? '' : 's'}.`),
        degraded: leftOut(entries.flatMap(([key]) => (Object.hasOwn(data, key) ? [] : key))),
        config: name === last ? undefined : { snapshot: name, ...changeOf(source, data, before) },
        status: {
          config: { secretName, observedVersion: source.metadata.resourceVersion, snapshot: name, names: names(data) },
        },
      };
    },
  };
}

/** Each release gets an immutable snapshot of the user's Secret, so that its variables go back with it. */
export const configPart: Part<Observed> = {
  condition: 'ConfigReady',
  components: ['config'],
  references: (app) => [app.config ? configSecretName(app.name, app) : undefined],
  observer: (context) => new ConfigObserver(context),
  assume: (app, read) => ({ ...fromCache(app, read), isAssumed: true }),
  plan,
  effects: (before, { app }) => [
    !!app.config !== !!before?.app.config &&
      `Pods ${app.config ? 'get' : 'no longer get'} the variables of the Secret ${configSecretName(app.name, app.config ? app : (before?.app ?? app))}.`,
  ],
};
