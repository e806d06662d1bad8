import { addSummaries } from '../migrations/summaries.ts';
import type { Connection } from './connection.ts';

export const isPostgresUrl = (url: string): boolean => /^postgres(ql)?:\/\//.test(url);

/** Only the dialect in use is loaded: each has a query compiler of several megabytes. */
export async function connect(url: string): Promise<Connection> {
  const connection = isPostgresUrl(url)
    ? await (await import('./postgresql.ts')).connectPostgres(url)
    : await (await import('./sqlite.ts')).connectSqlite(url);
  try {
    await addSummaries(connection);
  } catch (error) {
    await connection.db.$disconnect();
    throw error;
  }
  return connection;
}
