import type { Trigger } from '@berth/application';

export const triggerWords: Record<Trigger, string> = {
  created: 'Created',
  spec: 'Spec change',
  rollback: 'Rollback',
  config: 'Configuration',
  volume: 'Volume',
  drift: 'Drift',
  rotation: 'Rotation',
  action: 'Action',
  progress: 'Next step',
  release: 'Release',
  database: 'Database',
  retry: 'Retry',
  problem: 'Problem',
  recovery: 'Recovery',
  deleted: 'Deleted',
};
