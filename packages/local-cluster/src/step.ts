// It has no dependencies, since `npm start` uses it while they are being installed.
import { type ClusterOptions, LocalClusterError } from './driver.ts';
import { withProgress } from './progress.ts';

/** After a failed step's last lines, a Docker build repeats the Dockerfile. */
const causeOf = (output: string): string =>
  output
    .replace(/^-+\nDockerfile:[^]*/m, '')
    .trim()
    .split('\n')
    .slice(-5)
    .join('\n');

/** Reports a program's progress, and fails with the last lines of its standard error. */
export function awaitStep<T>(
  title: string,
  program: Promise<T>,
  { report, signal }: ClusterOptions,
  detail?: () => string | undefined,
): Promise<T> {
  return withProgress(title, report, program, detail).catch((error: { stderr: string }) => {
    signal?.throwIfAborted();
    throw new LocalClusterError(`${title} failed: ${causeOf(error.stderr)}`);
  });
}
