export { deletionEffect } from './effects.ts';
export { runsPostgres, SCRIPTS_VOLUME } from './layout.ts';
export { requestedSize } from './members/claims.ts';
export { isHeartbeat } from './members/patroni-state.ts';
export { databasePart } from './part.ts';
export { shareScripts } from './pods/scripts.ts';
export { FACTS } from './state/facts.ts';
export { migrationSteps } from './state/migrations/objects.ts';
export { readStored } from './state/stored.ts';
