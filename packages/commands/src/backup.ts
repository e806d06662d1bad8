import { actionCommand, withoutDatabase } from './action.ts';

/** It waits for a restore, a failover or another dump. */
export const backup = actionCommand('backup', { whyNot: withoutDatabase });
