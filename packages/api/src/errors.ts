import { type FieldChange, type FieldIssue, fieldIssues } from '@berth/application';
import { type Refusal, Refused } from '@berth/commands';
import { HistoryUnavailable } from '@berth/history';
import { isKubeError, type KubeError } from '@berth/kube';
import { type TRPC_ERROR_CODE_KEY, TRPCError } from '@trpc/server';
import { ZodError } from 'zod';

export interface ErrorDetails {
  fields?: FieldIssue[];
  /** With secrets masked. */
  conflict?: {
    by?: string;
    /** For the `seen` of the next save. */
    version: string;
    /** What someone else changed. */
    changes: FieldChange[];
    /** What both changed: their value as `before`, and the user's as `after`. */
    disputed: FieldChange[];
  };
}

/** An error whose message is a sentence for the user. */
export class ApiError extends TRPCError {
  readonly details: ErrorDetails;

  constructor(code: TRPC_ERROR_CODE_KEY, message: string, details: ErrorDetails = {}) {
    super({ code, message });
    this.details = details;
  }
}

const MOST_FIELDS = 20;
const MOST_SUMMARIZED = 5;
const LONGEST_TEXT = 500;

const clip = (text: string): string =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT).toWellFormed()}…` : text;

/** The answer is short, however much is wrong. */
export function invalidFields(all: FieldIssue[]): ApiError {
  const fields = all.slice(0, MOST_FIELDS).map(({ path, message }) => ({ path: clip(path), message: clip(message) }));
  const summary = fields.slice(0, MOST_SUMMARIZED).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  if (fields.length > MOST_SUMMARIZED) summary.push('and more');
  return new ApiError('BAD_REQUEST', summary.join('; '), { fields });
}

export function noSuchApplication({ namespace, name }: { namespace: string; name: string }): ApiError {
  return new ApiError('NOT_FOUND', `There is no Application ${name} in the namespace ${namespace}.`);
}

export const signedOut = (): ApiError => new ApiError('UNAUTHORIZED', 'Sign in to continue.');

/** The API server quotes the value that it refuses, and that may be a secret. */
export function withoutValues(message: string): string {
  return message.replaceAll(
    /((?:Invalid|Unsupported|Duplicate) value): (?:"(?:[^"\\]|\\.)*"|[[{].*[\]}]|[^\s:]+)/g,
    '$1',
  );
}

const dotted = (field: string): string => (field === '<nil>' ? '' : field.replaceAll(/\[([^\]]*)\]/g, '.$1'));

export function fieldsOf({ code, message, status }: KubeError): FieldIssue[] {
  const unknown = [...message.matchAll(/unknown field "([^"]+)"/g)];
  if (unknown.length > 0) return unknown.map(([, field = '']) => ({ path: dotted(field), message: 'Unknown field' }));
  const causes = code === 422 ? status.details?.causes : undefined;
  // The API server adds this one whenever another error kept it from running the CRD's CEL rules.
  const own = causes?.filter((cause) => !cause.message?.includes('some validation rules were not checked'));
  return (own ?? []).map((cause) => ({
    path: dotted(cause.field ?? ''),
    message: withoutValues(cause.message ?? message),
  }));
}

const CODES: Record<number, TRPC_ERROR_CODE_KEY> = {
  403: 'FORBIDDEN',
  404: 'NOT_FOUND',
  409: 'CONFLICT',
  413: 'PAYLOAD_TOO_LARGE',
  429: 'TOO_MANY_REQUESTS',
};

function fromKubernetes(error: KubeError): ApiError {
  if (error.code === 401) return signedOut();
  const fields = fieldsOf(error);
  if (fields.length > 0) return invalidFields(fields);
  const code = CODES[error.code] ?? (error.code < 500 ? 'BAD_REQUEST' : 'SERVICE_UNAVAILABLE');
  return new ApiError(code, clip(withoutValues(error.message)));
}

const REFUSAL_CODES = { state: 'CONFLICT', input: 'BAD_REQUEST', missing: 'NOT_FOUND', moot: 'BAD_REQUEST' } as const;

const fromRefusal = ({ kind, message, field }: Refusal): ApiError =>
  new ApiError(REFUSAL_CODES[kind], message, field ? { fields: [{ path: field, message }] } : {});

const isConnectionFault = (error: Error): boolean =>
  /^E[A-Z_]+$/.test((error as NodeJS.ErrnoException).code ?? '') ||
  error.message.startsWith('The API server was silent');

/** What to tell the user about anything that a procedure threw. Undefined: it is a bug. */
export function explain(error: unknown): TRPCError | undefined {
  if (error instanceof ApiError) return error;
  if (error instanceof TRPCError) {
    return explain(error.cause) ?? (error.code === 'INTERNAL_SERVER_ERROR' ? undefined : error);
  }
  if (error instanceof Refused) return fromRefusal(error.refusal);
  if (error instanceof ZodError) return invalidFields(fieldIssues(error.issues));
  if (error instanceof HistoryUnavailable) return new ApiError('SERVICE_UNAVAILABLE', error.message);
  if (isKubeError(error)) return fromKubernetes(error);
  if (error instanceof Error && isConnectionFault(error)) {
    return new ApiError('SERVICE_UNAVAILABLE', "The cluster can't be reached. Berth keeps trying.");
  }
  return undefined;
}
