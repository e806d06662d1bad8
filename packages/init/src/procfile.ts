import { split } from 'shlex';
import { badFile, type File } from './files.ts';

/** kubelet expands `$(NAME)`, and reads `$$` as `$`. */
export const literally = (word: string): string => word.replaceAll(/\$(?=[$(])/g, '$$$$');

/** A Procfile's line is for a shell. One that needs none runs directly, and so gets the signals. */
export function commandOf(line: string): string[] {
  const direct = line.replaceAll(/\$PORT\b|\$\{PORT(:?-\d+)?\}/g, 'PORT');
  const setsVariable = /^\w+=/.test(line);
  if (!/[^\w\s.,:/=@%+-]/.test(direct) && !setsVariable && !/^(cd|exec|export|source|\.)\s/.test(line))
    return split(line).map((word) => word.replaceAll(/\$PORT\b|\$\{PORT(:?-\d+)?\}/g, '$(PORT)'));
  const isOneCommand =
    !/[;&|(]/.test(line.replaceAll(/'[^']*'|"[^"]*"|\d?>&\d/g, '')) && !/^(exec|if|for|while)\s/.test(line);
  return ['sh', '-c', literally(isOneCommand ? `exec ${setsVariable ? 'env ' : ''}${line}` : line)];
}

/** By the process's name. */
export function readProcfile(file: File): Map<string, string[]> {
  const processes = new Map<string, string[]>();
  for (const [index, text] of file.text.split(/\r\n?|\n/).entries()) {
    // A line copied from a web page has no-break spaces.
    const line = text.replaceAll('\u00A0', ' ').trim();
    if (!line || line.startsWith('#')) continue;
    if (/[^\P{Cc}\t]/u.test(line)) throw badFile(file, `Line ${index + 1} has a control character.`);
    const [, name, command] = /^([\w-]+)\s*:\s*(.+)$/.exec(line) ?? [];
    if (!name || !command) throw badFile(file, `Line ${index + 1} is not NAME: COMMAND.`);
    if (processes.has(name.toLowerCase())) throw badFile(file, `Line ${index + 1} names the process ${name} again.`);
    processes.set(name.toLowerCase(), commandOf(command));
  }
  if (processes.size === 0) throw badFile(file, 'It names no process.');
  return processes;
}
