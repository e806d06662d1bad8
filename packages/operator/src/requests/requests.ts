import { ALL_ACTIONS, type Application, type ApplicationStatus, differ, isOpen, names } from '@berth/application';
import { type ConfigMap, kinds } from '@berth/kube';
import { type CacheReader, type Note, type Outcome, ownedBy, type Plan, parseJson } from '@berth/plan';
import {
  type Asked,
  admit,
  type Ledger,
  ledgerFromStatus,
  ledgerSchema,
  requestsStatus,
  settle,
  withRequests,
} from './ledger.ts';

export const REQUESTS_COMPONENT = 'requests';
const KEY = 'ledger.json';

function render(app: Application, ledger: Ledger): ConfigMap {
  return ownedBy(app, REQUESTS_COMPONENT, {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: names(app.name).requests },
    data: { [KEY]: JSON.stringify(ledgerSchema.parse(ledger)) },
  });
}

function readStored(app: Application, read: CacheReader): Ledger | undefined {
  const stored = read.get(kinds.configMap, names(app.name).requests);
  const isOwn = stored?.metadata.ownerReferences?.every(({ uid }) => uid === app.uid) ?? true;
  return isOwn ? ledgerSchema.safeParse(parseJson(stored?.data?.[KEY])).data : undefined;
}

const annotated = ({ actions }: Application): Asked[] =>
  ALL_ACTIONS.flatMap((action) => (actions[action] ? { action, value: actions[action] } : []));

/** One Application's ledger. It is stored before a request is acted on, and again with the outcome. */
export class Requests {
  #ledger?: Ledger;
  /** The values that the watch has shown since the last reconcile, since a later one may have replaced them. */
  #watched: Asked[] = [];
  #notes: Note[] = [];

  saw(values: Asked[]): void {
    this.#watched.push(...values);
  }

  #load(app: Application, status: ApplicationStatus | undefined, read: CacheReader): Ledger {
    return (this.#ledger ??= readStored(app, read) ?? ledgerFromStatus(status));
  }

  /** While Berth acts on nothing, it takes nothing. The annotations' present values are only shown. */
  waiting(app: Application, status: ApplicationStatus | undefined, read: CacheReader, why: string): ApplicationStatus {
    this.#watched = [];
    return { requests: requestsStatus(admit(this.#load(app, status, read), annotated(app)).ledger, why) };
  }

  /** Gives the Application with its open requests, and the plan that stores new ones. */
  open(app: Application, status: ApplicationStatus | undefined, read: CacheReader): { app: Application; plan?: Plan } {
    const before = this.#load(app, status, read);
    if (app.suspend) return { app: withRequests(app, before) };
    const isFound = (status?.conditions && Object.keys(before.seen).length === 0) || undefined;
    const present = annotated(app).map((each) => ({ ...each, isFound }));
    const { ledger, notes, opened } = admit(before, [...this.#watched.splice(0), ...present]);
    this.#ledger = ledger;
    this.#notes.push(...notes);
    return { app: withRequests(app, ledger), plan: opened.length > 0 ? this.#plan(app, false) : undefined };
  }

  /** The plan that stores the outcomes, and mirrors them in the status. */
  close(app: Application, status: ApplicationStatus | undefined, read: CacheReader, outcomes: Outcome[]): Plan {
    const before = this.#load(app, status, read);
    if (app.suspend) {
      const shown = this.waiting(app, status, read, 'It waits until the Application is resumed.');
      return { ...this.#plan(app, false), report: () => ({ status: shown }) };
    }
    const { ledger, notes } = settle(before, outcomes, app.actions);
    this.#ledger = ledger;
    this.#notes.push(...notes);
    const [was, now] = [before, ledger].map(({ requests }) => requests.filter(isOpen).map(({ value }) => value));
    return this.#plan(app, !!now?.length && differ(was, now), this.#notes.splice(0));
  }

  /** `isNextDue`: a request has ended, and Berth's own write triggers no reconcile for the one behind it. */
  #plan(app: Application, isNextDue: boolean, notes?: Note[]): Plan {
    const ledger = this.#ledger;
    return {
      sequences: ledger && Object.keys(ledger.seen).length > 0 ? [[{ object: render(app, ledger), quiet: true }]] : [],
      report: () => ({
        status: { requests: ledger && requestsStatus(ledger) },
        notes,
        recheckMs: isNextDue ? 0 : undefined,
      }),
    };
  }
}
