import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const named = (suffix: string): string[] => [`{apps,e2e,packages,scripts}/**/*${suffix}`];
const exclude = ['**/node_modules/**', '**/dist/**', '**/.next/**'];

// Importing the source anew costs each file seconds. So a test undoes what it changes globally.
const isolate = false;

// Pods start slowly on a loaded machine, and `eventually` should give up first, since its error says more.
const onCluster = {
  exclude,
  isolate,
  globalSetup: 'packages/testing/src/global-setup.ts',
  testTimeout: 360_000,
  hookTimeout: 360_000,
};

const isSlow = ({ moduleId }: TestSpecification): boolean => /\/(postgres|src\/(database|data))\//.test(moduleId);

/** A fresh clone has no durations to sort by, and a slow file that starts last leaves the other workers idle. */
class DatabasesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    return [...sorted.filter(isSlow), ...sorted.filter((file) => !isSlow(file))];
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: DatabasesFirst },
    projects: [
      {
        test: {
          name: 'unit',
          include: named('.test.ts'),
          exclude: [...exclude, '**/*.{api,cluster,disruptive,faults}.test.ts'],
          // Only a hanging test should reach these, also on a loaded machine.
          testTimeout: 180_000,
          hookTimeout: 180_000,
          maxWorkers: 2,
          isolate,
          sequence: { groupOrder: 0 },
        },
      },
      {
        // These mostly wait for the API server and its controllers.
        test: {
          ...onCluster,
          name: 'api',
          include: named('.api.test.ts'),
          globalSetup: 'packages/testing/src/control-plane-setup.ts',
          maxWorkers: 4,
          sequence: { groupOrder: 1 },
        },
      },
      {
        // These mostly wait for pods, so more of them run at once than there are cores.
        test: {
          ...onCluster,
          name: 'cluster',
          include: named('.cluster.test.ts'),
          maxWorkers: 4,
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          ...onCluster,
          name: 'disruptive',
          include: named('.disruptive.test.ts'),
          maxWorkers: 1,
          sequence: { groupOrder: 3 },
        },
      },
      {
        test: {
          ...onCluster,
          name: 'faults',
          include: named('.faults.test.ts'),
          maxWorkers: 1,
          sequence: { groupOrder: 4 },
        },
      },
    ],
  },
});
