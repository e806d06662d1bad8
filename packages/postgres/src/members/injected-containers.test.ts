import { expect, test } from 'vitest';
import { NOTHING_OBSERVED } from '../../test/observed.ts';
import { jobState } from '../pods/job-state.ts';
import { readMembers } from './members.ts';

const done = (message) => ({ terminated: { exitCode: 0, message } });

/** As a mesh's webhook leaves it. */
const podWith = (container, annotations = {}) => ({
  metadata: { name: 'shop-db-0', ownerReferences: [{ uid: 'owner' }], annotations },
  status: {
    phase: 'Running',
    conditions: [{ type: 'Ready', status: 'True' }],
    initContainerStatuses: [{ name: 'mesh-init', state: done('from the init container') }],
    containerStatuses: [{ name: 'a-proxy', state: done('from the proxy') }, container],
  },
});

test("a member's container is found by its name", () => {
  const pod = podWith({ name: 'postgres', state: { running: {} } }, { status: '{"state":"running","role":"primary"}' });
  const members = readMembers([pod], { metadata: { uid: 'owner' } }, { leader: 'shop-db-0', synchronous: [] });
  expect(members).toMatchObject([{ state: 'running', running: true, healthy: true }]);
});

test("a Job's container is found by its name, and its message is read", () => {
  const message = '{"available": ["20260102T000000Z", "20260101T000000Z"], "text": ""}';
  const metadata = { name: 'job', uid: 'owner', labels: { 'delivion.io/task': 'backup' } };
  const job = { metadata, status: { conditions: [{ type: 'Complete', status: 'True' }] } };
  const observed = { ...NOTHING_OBSERVED, jobs: [job], pods: [podWith({ name: 'backup', state: done(message) })] };
  expect(jobState(job, observed).available).toEqual(['20260102T000000Z', '20260101T000000Z']);
});
