export { deletionEffect } from './effects.ts';
export { POSTGRES_CONTAINER, runsPostgres, SCRIPTS_VOLUME, SETTINGS_ANNOTATION } from './layout.ts';
export { requestedSize } from './members/claims.ts';
export { readMembers } from './members/members.ts';
export { isHeartbeat, readPatroniState } from './members/patroni-state.ts';
export { settingsDigest } from './members/stateful-set.ts';
export { databasePart } from './part.ts';
export { IMPORT_SCRIPT } from './pods/scripts.ts';
export { readFacts } from './state/facts.ts';
