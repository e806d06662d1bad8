import { type Application, type Dependency, kstatus, STATUS_GRACE_MS } from '@berth/application';
import type { KubeObject, Secret } from '@berth/kube';
import {
  type DependencyKind,
  type Desired,
  type Plan,
  progressing,
  type Readiness,
  type Results,
  ready,
  soonest,
  type Values,
} from '@berth/plan';
import { DISCOVERY_MS } from '../cache/dependency-kinds.ts';
import { renderBinding, renderDependency, renderVariables } from './render.ts';

export interface ObservedDependency {
  name: string;
  dependency: Dependency;
  served?: DependencyKind;
  /** Of its connection Secret, while that is there and has keys. */
  values?: Values;
  /** Berth's copy of them. */
  copy?: Secret;
  salt: string;
}

const DEADLINE = { ms: 60 * 60_000, advice: "That has lasted an hour: see its events, and its operator's log." };

interface Planned extends ObservedDependency {
  object: KubeObject;
  variables?: Secret;
}

function readinessOf(app: Application, planned: Planned, results: Results, now: number): Readiness {
  const { served, dependency, object, values, copy } = planned;
  const { live, failure } = results(object);
  if (served?.problem ?? failure) return served?.problem ?? (failure as Readiness);
  if (!live) return progressing(app.suspend ? 'Suspended' : 'DependencyNotReady', 'It has yet to be made.');
  const { state, message } = kstatus(live, now);
  if (state === 'stalled') return { state, reason: 'DependencyFailed', message };
  const secret = dependency.connectionSecret?.name;
  const kept = copy ? ' The last values stay in use.' : '';
  const waits = state === 'progressing' ? message : secret && !values && `Waiting for the Secret ${secret}.${kept}`;
  return waits ? { ...progressing('DependencyNotReady', waits), deadline: DEADLINE } : ready('Ready', message);
}

const named = ({ object, readiness }: { object: KubeObject; readiness: Readiness }): Readiness => ({
  ...readiness,
  message: `${object.kind} ${object.metadata.name}: ${readiness.message}`,
});

/** Each has sequences of its own, so that no dependency's failure stops another. */
export function planDependencies(app: Application, observed: ObservedDependency[], now: number): Plan {
  const all = observed.map(
    (each): Planned => ({
      ...each,
      object: renderDependency(app, each.name, each.dependency),
      variables: each.values ? renderVariables(app, each.name, each.values, each.salt) : each.copy,
    }),
  );
  return {
    sequences: all.flatMap(({ name, object, served, variables, values }): Desired[][] => [
      [
        {
          object,
          write: served?.problem ? 'leave' : 'server-side',
          kind: served?.kind,
          field: `spec.dependencies.${name}`,
        },
      ],
      variables ? [{ object: variables, write: values ? 'replace' : 'leave' }] : [],
    ]),
    report(results) {
      if (all.length === 0) return { status: { dependencies: undefined } };
      const judged = all.map((each) => ({ ...each, readiness: readinessOf(app, each, results, now) }));
      const worst = ['stalled', 'progressing'].flatMap((state) =>
        judged.filter(({ readiness }) => readiness.state === state),
      )[0];
      const connected = all.filter(({ dependency }) => dependency.connectionSecret);
      const copies = connected.flatMap(({ variables }) => (variables && results(variables).live) ?? []);
      const awaited = connected.find(({ variables }) => !variables || !results(variables).live);
      const isNew = ({ object }: Planned): boolean =>
        now - Date.parse(results(object).live?.metadata.creationTimestamp ?? '') < STATUS_GRACE_MS;
      return {
        readiness: worst
          ? named(worst)
          : ready('Ready', all.length === 1 ? 'The dependency is ready.' : `All ${all.length} dependencies are ready.`),
        alsoStalled: judged.filter(({ readiness }) => readiness.state === 'stalled').map(named),
        binding: {
          ...renderBinding(copies),
          waitingFor: awaited && `the dependency ${awaited.name}`,
          unready: worst && `the dependency ${worst.name}`,
        },
        recheckMs: soonest(
          judged.map((each) =>
            each.served?.problem || (each.readiness.state !== 'ready' && isNew(each)) ? DISCOVERY_MS / 2 : undefined,
          ),
        ),
        status: {
          dependencies: Object.fromEntries(
            judged.map(({ name, object, readiness: { state, message } }) => [
              name,
              { kind: object.kind, name: object.metadata.name, state, message },
            ]),
          ),
        },
      };
    },
  };
}
