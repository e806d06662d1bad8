/** JSON that Berth or Patroni wrote into an object, and that anyone may have edited since. */
export function parseJson<T extends object>(text: string | undefined): Partial<T> {
  try {
    return { ...(JSON.parse(text ?? '{}') as T) };
  } catch {
    return {};
  }
}
