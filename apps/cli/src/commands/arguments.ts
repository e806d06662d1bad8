import { DURATION, dnsLabel, parseDuration, whyNoImage } from '@berth/application';
import type { Counts } from '@berth/commands';
import { InvalidArgumentError } from 'commander';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** In milliseconds. */
export function duration(text: string): number {
  const ms = DURATION.test(text) ? parseDuration(text) : 0;
  if (ms === 0 || ms > LONGEST_TIMER_MS)
    throw new InvalidArgumentError('Use a duration such as 90s or 10m, up to 596h.');
  return ms;
}

export function count(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Use a whole number, 0 or more.');
  return Number(text);
}

export function image(text: string): string {
  const problem = whyNoImage(text);
  if (problem) throw new InvalidArgumentError(problem);
  return text;
}

export function label(text: string): string {
  if (!dnsLabel.safeParse(text).success) throw new InvalidArgumentError('Use lowercase letters, digits and "-".');
  return text;
}

export function counts(text: string, earlier: Counts = []): Counts {
  const [, process, replicas] = /^([^=]+)=(\d{1,9})$/.exec(text) ?? [];
  if (!process) throw new InvalidArgumentError('Use a process and a number, such as worker=3.');
  return [...earlier, [process, Number(replicas)]];
}
