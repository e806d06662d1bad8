import { type KeptOutput, names, outputNames, outputText, outputTitle, RELEASE } from '@berth/application';
import { readOutputs } from '@berth/inspect';
import { assertRights } from '../commands/rights.ts';
import type { Found } from '../inspect/cluster.ts';
import { note, printableLine } from '../terminal.ts';

/** As in the dashboard, it takes the right to read logs. */
export async function keptOutputs(found: Found): Promise<KeptOutput[]> {
  const secret = { verb: 'get', resource: 'secrets', name: names(found.ref.name).output };
  await assertRights(found, [{ verb: 'get', resource: 'pods', subresource: 'log' }, secret]);
  return readOutputs(found.client, found.resource);
}

export const linesOf = (output: KeptOutput): string[] =>
  outputText(output)
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => printableLine(Buffer.from(line)));

/** Of one release, or else of each process and failed release, oldest first. */
export async function printKept(
  found: Found,
  { release, process }: { release?: number; process?: string },
): Promise<void> {
  const all = await keptOutputs(found);
  const chosen = all.filter(
    (each) =>
      (release === undefined || each.name === outputNames.release(release)) &&
      (process === undefined ||
        release !== undefined ||
        process === RELEASE ||
        each.name === outputNames.process(process)) &&
      each.process === (process ?? each.process),
  );
  if (chosen.length === 0) {
    const what =
      [process, release !== undefined && `release ${release}`].filter(Boolean).join(' in ') || found.ref.name;
    const kept = all.map(({ name }) => name.replace('-', ' ')).join(', ') || 'none';
    throw new Error(
      `No output of ${what} is kept: Berth keeps it only where a container has run and failed. Kept: ${kept}.`,
    );
  }
  for (const output of chosen.toReversed()) {
    note(`${outputTitle(output)}.`);
    console.log(linesOf(output).join('\n'));
  }
}
