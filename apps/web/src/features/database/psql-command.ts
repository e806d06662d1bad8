import { quote } from 'shlex';

/** For use beside a port forward. It reads the login from the Secret, so no password is shown. */
export function psqlCommand(namespace: string, secretName: string, dbname: string): string {
  const read = (key: string): string =>
    `$(kubectl -n ${namespace} get secret ${secretName} -o jsonpath={.data.${key}} | base64 -d)`;
  return `PGUSER=${read('PGUSER')} \\\nPGPASSWORD=${read('PGPASSWORD')} \\\nPGDATABASE=${quote(dbname)} PGSSLMODE=disable psql -h localhost`;
}
