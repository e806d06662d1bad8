import { z } from 'zod';
import { RELEASE } from './schema/release.ts';

/** Of a container's output, this much is kept from its start, and as much from its end. */
export const KEPT_OUTPUT_BYTES = 12 * 1024;

const outputSchema = z.object({
  /** Its key in the Secret. */
  name: z.string(),
  /** `web`, `release` or a process. */
  process: z.string(),
  release: z.int().optional(),
  pod: z.string(),
  container: z.string(),
  /** Tells the runs of a container apart. */
  run: z.string(),
  /** When the container ended, or else `keptAt`. */
  at: z.string(),
  keptAt: z.string(),
  /** Absent for a container that was still running. */
  exitCode: z.int().optional(),
  start: z.string(),
  /** Both are absent if `start` is the whole output. */
  skippedBytes: z.number().optional(),
  end: z.string().optional(),
});

/** What a container printed, without the secrets that Berth knows. It outlives the pod. */
export type KeptOutput = z.infer<typeof outputSchema>;

export const outputNames = {
  release: (number: number): string => `release-${number}`,
  /** The last crash of a process, or the last failed run of a scheduled one. */
  process: (process: string): string => `process-${process}`,
};

/** Anyone who may edit Secrets can damage one, which then counts as absent. */
export const parseOutput = (json: unknown): KeptOutput | undefined => outputSchema.safeParse(json).data;

export const outputText = ({ start, skippedBytes, end = '' }: KeptOutput): string =>
  skippedBytes === undefined ? start : `${start}[… ${skippedBytes} bytes are left out …]\n${end}`;

export function outputTitle({ process, release, pod, container, exitCode, at }: KeptOutput): string {
  const how = exitCode === undefined ? 'was still running' : `exited with code ${exitCode}`;
  const whose = process === RELEASE ? 'the command' : process;
  return `${release ? `Release ${release}, ` : ''}${whose}: container ${container} of ${pod} ${how} at ${at}`;
}
