import { configSecretName, overriddenBy, whyNoVariableName } from '@berth/application';
import { configure, ignoredVariables, type Variables, variablesOf } from '@berth/commands';
import { kinds, type Secret } from '@berth/kube';
import { ask } from '../commands/ask.ts';
import type { Session } from '../commands/session.ts';
import type { Report } from '../inspect/report.ts';
import { table } from '../inspect/table.ts';
import { readText } from '../read-text.ts';
import { type WaitFlags, waitForRelease } from '../releases/wait.ts';
import { note } from '../terminal.ts';

function change(session: Session, variables: Variables, flags: WaitFlags): Promise<void> {
  const [{ spec }, names] = [session.resource, Object.keys(variables)];
  if (names.length === 0) throw new Error('There is no variable in that.');
  return waitForRelease(session, flags, async () => {
    const asked = await ask(session, configure, { variables });
    const set = names.filter((name) => variables[name] !== null);
    note(`${set.length > 0 ? 'Set' : 'Removed'} ${names.join(', ')}.`);
    for (const name of names.filter((each) => overriddenBy(spec, each) === 'the template'))
      note(`${name} is removed from the template. Remove it from your manifest too.`);
    if (!spec.config) note('The spec now has config: true. Add that to your manifest too.');
    for (const sentence of ignoredVariables(spec, set)) note(`warning: ${sentence}`);
    return asked;
  });
}

/** A lone name takes its value from standard input, which keeps that out of the shell's history. */
export async function setVariables(session: Session, words: string[], flags: WaitFlags): Promise<void> {
  const [first = ''] = words;
  if (words.length === 1 && !whyNoVariableName(first) && !process.stdin.isTTY) {
    const value = await readText('-');
    if (!value) throw new Error(`Standard input has no value. For an empty one, give ${first}=`);
    // As echo ends it. A value of several lines, such as a key, keeps its last line break.
    return change(session, { [first]: value.replace(/^([^\n]*?)\r?\n$/, '$1') }, flags);
  }
  const wrong = words.findIndex((word) => !word.includes('='));
  if (wrong >= 0) throw new Error(`Argument ${wrong + 1} is not NAME=value. Quote a value that has spaces.`);
  const pairs = words.map((word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)]);
  for (const [index, [name = '']] of pairs.entries())
    if (whyNoVariableName(name)) throw new Error(`Argument ${index + 1}: ${whyNoVariableName(name)}`);
  return change(session, Object.fromEntries(pairs) as Variables, flags);
}

export const unsetVariables = (session: Session, names: string[], flags: WaitFlags): Promise<void> =>
  change(session, Object.fromEntries(names.map((name) => [name, null])), flags);

export const importVariables = async (session: Session, file: string, flags: WaitFlags): Promise<void> =>
  change(session, variablesOf(await readText(file)), flags);

/** The names need only the right to read the Application. */
export async function listVariables({ client, ref, resource }: Session, { show }: { show?: boolean }): Promise<Report> {
  const { spec, status } = resource;
  const get = async (name?: string): Promise<Secret | undefined> =>
    show && spec.config && name ? client.get(kinds.secret, { ...ref, name }) : undefined;
  // Without their Secret, the pods keep the variables of its last snapshot.
  const secret = (await get(configSecretName(ref.name, spec))) ?? (await get(status?.config?.snapshot));
  const values = Object.entries(secret?.data ?? {}).map(
    ([name, value]) => [name, Buffer.from(value, 'base64').toString()] as const,
  );
  const names = status?.config?.names ?? [];
  const remark = (name: string): string =>
    overriddenBy(spec, name) ? `no effect: ${overriddenBy(spec, name)} sets it` : '';
  const rows = show
    ? values.map(([name, value]) => [name, /^\S*$/.test(value) ? value : JSON.stringify(value), remark(name)])
    : names.map((name) => [name, remark(name)]);
  return {
    json: show ? Object.fromEntries(values) : names,
    text: rows.length > 0 ? table(rows) : `${ref.name} has no configuration.`,
  };
}
