// containerd never ends an exec whose command has left much of its input unread, and the API server may instead reset
// the connection and lose the last output. So a shell marks the command's end on standard error, and reads on until the
// client, having seen the mark, closes the input.

const MARK = Buffer.from('\x1eberth:ended\x1e');

export const guarded = (command: string[]): string[] => [
  'sh',
  '-c',
  '(exec "$@"); code=$?; printf %s "$0" >&2; cat >/dev/null; exit $code',
  MARK.toString(),
  ...command,
];

/** Exits 0 if the guard can run, and changes nothing: some shells drop variables with names such as `a.b`. */
export const guardProbe = ([program = '']: string[]): string[] => [
  'sh',
  '-c',
  `command -v cat && command -v "$0" && ! grep -qzv '^[A-Za-z_][A-Za-z0-9_]*=' /proc/$$/environ`,
  program,
];

/** A filter for standard error, which takes out the mark, also where it is split between two chunks. */
export function withoutMark(onMark: () => void): (chunk: Buffer) => Buffer {
  let held = Buffer.alloc(0);
  return (chunk) => {
    const bytes = Buffer.concat([held, chunk]);
    const at = bytes.indexOf(MARK);
    if (at >= 0) {
      onMark();
      held = Buffer.alloc(0);
      return Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + MARK.length)]);
    }
    const last = bytes.lastIndexOf(MARK.subarray(0, 1));
    const mayBegin = last >= 0 && MARK.subarray(0, bytes.length - last).equals(bytes.subarray(last));
    held = bytes.subarray(mayBegin ? last : bytes.length);
    return bytes.subarray(0, bytes.length - held.length);
  };
}
