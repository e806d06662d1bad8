import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NOTHING_OBSERVED } from '../../test/observed.ts';
import { planSize, planStep } from './steps.ts';

const flags = fc.record({
  ready: fc.boolean(),
  caughtUp: fc.boolean(),
  outdated: fc.constantFrom(undefined, 'spec', 'setup'),
  pendingRestart: fc.boolean(),
});

/** Any state of a running cluster, and any size asked of it. */
const situations = fc
  .record({
    states: fc.array(flags, { minLength: 1, maxLength: 4 }),
    leader: fc.nat(3),
    standby: fc.nat(3),
    clustersize: fc.integer({ min: 1, max: 4 }),
  })
  .map(({ states, leader, standby, clustersize }) => {
    const roleOf = (ordinal) =>
      ordinal === leader % states.length ? 'primary' : ordinal === standby ? 'synchronous' : 'standby';
    const members = states.map((state, ordinal) => ({
      ...state,
      ordinal,
      name: `shop-db-${ordinal}`,
      role: roleOf(ordinal),
      healthy: state.ready && (state.caughtUp || roleOf(ordinal) === 'primary'),
      running: true,
      report: { parameters: 'digest', pendingRestart: state.pendingRestart },
      restartRequest: '',
      pod: { metadata: {} },
    }));
    const primary = members.find(({ role }) => role === 'primary');
    const synchronous = members.filter(({ role }) => role === 'synchronous').map(({ name }) => name);
    const store = { leader: primary.name, lastLeader: primary.name, synchronous };
    const statefulSet = {
      metadata: { generation: 1 },
      spec: { replicas: members.length },
      status: { observedGeneration: 1 },
    };
    const observed = { ...NOTHING_OBSERVED, hasData: true, members, store, statefulSet };
    return { app: { database: { clustersize }, actions: {}, requests: [] }, observed, members, primary };
  });

const always = (check) => fc.assert(fc.property(situations, check), { seed: 1, numRuns: 2000 });

test('the primary is never scaled away', () =>
  always(({ app, observed, primary }) => {
    expect(planSize(app, observed)).toBeGreaterThan(primary.ordinal);
  }));

test('a member that serves is disturbed only while all are healthy', () =>
  always(({ app, observed, members }) => {
    const { replace, restart } = planStep(app, observed, 'digest');
    const disturbs = (replace ?? restart?.member)?.ready === true;
    expect(disturbs && members.some(({ healthy }) => !healthy)).toBe(false);
  }));

test('a primary with standbys hands over instead of being replaced, and only to a synchronous one that stays', () =>
  always(({ app, observed, members, primary }) => {
    const { replace, switchover } = planStep(app, observed, 'digest');
    expect(replace === primary && members.length > 1).toBe(false);
    const heirs = members.filter(
      ({ role, healthy, ordinal }) => role === 'synchronous' && healthy && ordinal < app.database.clustersize,
    );
    expect([undefined, ...heirs.map(({ name }) => name)]).toContain(switchover?.member);
  }));

test("a member is replaced for a newer Berth's set-up only on request", () =>
  always(({ app, observed }) => {
    expect(planStep(app, observed, 'digest').replace?.outdated).not.toBe('setup');
  }));

test('the members are as asked only once none has a restart pending, whatever has been tried', () =>
  always(({ app, observed, members }) => {
    for (const member of members) {
      member.restartRequest = 'digest.tried';
      Object.assign(member.report, { situation: 'tried', restarted: 'digest.tried' });
    }
    const { progress, restart } = planStep(app, observed, 'digest');
    const isPending =
      members.some(({ ready, role }) => ready && role === 'primary') &&
      members.some(({ report }) => report.pendingRestart);
    expect([restart, isPending && !progress]).toEqual([undefined, false]);
  }));

test("a standby takes a lowered limit once it has replayed the primary's restart, however late that is", () => {
  const members = ['primary', 'synchronous'].map((role, ordinal) => ({
    role,
    ordinal,
    name: role,
    ready: true,
    healthy: true,
    restartRequest: '',
    report: { parameters: 'digest', pendingRestart: true, situation: 'high' },
  }));
  const observed = { ...NOTHING_OBSERVED, hasData: true, members };
  function next(isPending) {
    const { restart, progress } = planStep(
      { database: { clustersize: 2 }, actions: {}, requests: [] },
      observed,
      'digest',
    );
    if (!restart) return progress?.reason;
    restart.member.restartRequest = restart.token;
    Object.assign(restart.member.report, { restarted: restart.token, pendingRestart: isPending });
    return restart.member.name;
  }
  expect([next(true), next(false), next()]).toEqual(['synchronous', 'primary', 'Rolling']);
  members[1].report.situation = 'low';
  expect([next(false), next()]).toEqual(['synchronous', undefined]);
});
