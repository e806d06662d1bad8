// It has no dependencies, since `npm start` uses it while they are being installed.

export type Report = (message: string) => void;

/** A step that ends sooner had nothing to do, and is not mentioned. */
const QUIET_MS = 1000;
const REMINDER_MS = 15_000;
const DETAIL_MS = 10_000;

/** Reports that a slow step has started, how far it has got, and how long it took. Several may run at once. */
export async function withProgress<T>(
  title: string,
  report: Report | undefined,
  work: Promise<T>,
  detail?: () => string | undefined,
): Promise<T> {
  const started = Date.now();
  const seconds = (): string => `${Math.round((Date.now() - started) / 1000)} s`;
  const state = { isShown: false };
  const start = setTimeout(() => {
    state.isShown = true;
    report?.(`… ${title}`);
  }, QUIET_MS);
  const remind = (): void => report?.(`… ${title} (${[`${seconds()} so far`, detail?.()].filter(Boolean).join(', ')})`);
  const reminders = setInterval(remind, detail ? DETAIL_MS : REMINDER_MS);
  try {
    const result = await work;
    if (state.isShown) report?.(`✓ ${title} (${seconds()})`);
    return result;
  } finally {
    clearTimeout(start);
    clearInterval(reminders);
  }
}
