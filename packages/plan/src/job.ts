import type { Job, Pod } from '@berth/kube';

type JobCondition = NonNullable<NonNullable<Job['status']>['conditions']>[number];

export const endOf = (job: Job | undefined): JobCondition | undefined =>
  job?.status?.conditions?.find(({ type, status }) => ['Complete', 'Failed'].includes(type) && status === 'True');

export const isPodOf =
  (job: Job) =>
  ({ metadata }: Pod): boolean =>
    !!metadata.ownerReferences?.some(({ uid }) => uid === job.metadata.uid);
