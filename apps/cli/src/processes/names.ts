import { type ApplicationResource, WEB } from '@berth/application';

/** The spec's processes, and those of the release that is out, which differ after a failed release. */
export const processNames = ({ spec, status }: ApplicationResource): string[] => [
  ...new Set([WEB, ...Object.keys({ ...spec.processes, ...status?.processes })]),
];

export function assertProcess(name: string, known: string[]): void {
  if (!known.includes(name))
    throw new Error(`There is no process ${name}. The Application has ${known.join(', ') || 'none'}.`);
}
