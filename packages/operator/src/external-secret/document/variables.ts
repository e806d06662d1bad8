import { LONGEST_VARIABLE } from '@berth/application';

/** The keys whose values would keep a container from starting if they were environment variables. */
export function fileOnlyKeys(values: Record<string, string>): string[] {
  return Object.entries(values)
    .filter(([key, value]) => value.includes('\0') || Buffer.byteLength(`${key}=${value}\0`) > LONGEST_VARIABLE)
    .map(([key]) => key)
    .sort();
}
