// Fetches what the tests' clusters need, so that it can happen beside other work. With `kind`, also for that step.
import { chooseFlavor, inspectMachine } from '../src/flavor.ts';
import { prepareExampleCluster } from '../src/prepare.ts';
import { installEngine } from '../src/private-engine.ts';

const flavor = chooseFlavor(await inspectMachine());
await prepareExampleCluster(flavor, console.error);
if (flavor === 'node' && process.argv.includes('kind')) await installEngine({ report: console.error });
