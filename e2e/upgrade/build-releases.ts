// Builds the previous release ahead of its upgrade test, with the processor time that other tests leave.
import { constants, setPriority } from 'node:os';
import { buildRelease, RELEASES } from './release.ts';

setPriority(constants.priority.PRIORITY_LOW);
await buildRelease(RELEASES['0.2']);
