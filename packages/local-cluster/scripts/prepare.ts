// Fetches what the tests' clusters need, so that it can happen beside other work.
import { chooseFlavor, inspectMachine } from '../src/flavor.ts';
import { prepareExampleCluster } from '../src/prepare.ts';

await prepareExampleCluster(chooseFlavor(await inspectMachine()), console.error);
