import { split } from 'shlex';

const PORT = /\$PORT\b|\$\{PORT(:?-\d+)?\}/g;
const BUILT_IN = /^(cd|exec|export|source|eval|set|exit|wait|trap|ulimit|umask|time|[.:!])(\s|$)/;
const COMPOUND = /(^|[;&|]\s*)(if|for|while|until|case|trap|\{)\s/;
const ONLY_IN_BASH = /(^|[\s;&|])(source\s|\[\[\s)|&>|<<<|pipefail|\{[^{}\s,]*,[^{}\s]*\}/;

/** kubelet expands `$(NAME)`, and reads `$$` as `$`. */
export const literally = (word: string): string => word.replaceAll(/\$(?=[$(])/g, '$$$$');

/** The line with `_` for all that is quoted, escaped or in parentheses, and with no comment. Undefined if one isn't closed. */
function outline(line: string): string | undefined {
  const open: string[] = [];
  let result = '';
  for (let index = 0; index < line.length; index++) {
    const [letter, inside, depth] = [line.charAt(index), open.at(-1), open.length];
    if (!inside && letter === '#' && /\s/.test(line.charAt(index - 1))) break;
    if (letter === '\\' && inside !== "'") {
      result += '__';
      index++;
      continue;
    }
    if (letter === inside) open.pop();
    else if (inside !== "'" && letter === '(' && (inside !== '"' || line[index - 1] === '$')) open.push(')');
    else if (inside !== "'" && (inside === '"' ? '`' : '\'"`').includes(letter)) open.push(letter);
    result += depth > 0 || open.length > 0 ? '_' : letter;
  }
  return open.length > 0 || result.length > line.length ? undefined : result;
}

export interface ShellCommand {
  command: string[];
  /** False if a shell stays between kubelet and the program. */
  getsSignals: boolean;
}

/** A line that needs no shell runs without one. In any other, the last program takes the shell's place. */
export function commandOf(line: string): ShellCommand | undefined {
  const shape = outline(line)?.replaceAll(/[<>]&|&>/g, '>>');
  if (shape === undefined) return undefined;
  if (!/[^\w\s.,:/=@%+-]/.test(line.replaceAll(PORT, '0')) && !/^\w+=/.test(line) && !BUILT_IN.test(line))
    return { command: split(line).map((word) => word.replaceAll(PORT, '$(PORT)')), getsSignals: true };
  const start = /^(.*(&&|\|\||;(?!\s*$)))?\s*(\w+=\S*\s+)*/.exec(shape)?.[0].length ?? 0;
  const [before, last] = [line.slice(0, start), line.slice(start)];
  const isAlone = !/[&|]/.test(shape.replaceAll(/&&|\|\|/g, '')) && !COMPOUND.test(shape) && !last.startsWith('(');
  const script = isAlone && !BUILT_IN.test(last) ? `${before}exec ${last}` : line;
  return {
    command: [ONLY_IN_BASH.test(outline(line) ?? '') ? 'bash' : 'sh', '-c', literally(script)],
    getsSignals: isAlone,
  };
}
