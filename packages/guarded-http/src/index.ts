export { type AllowList, checkAddress, LOCAL_SOURCES, parseAllowList } from './address-rules.ts';
export { connect } from './connect.ts';
export { explainError } from './explain.ts';
export * from './failure.ts';
export { type FetchRequest, type FetchResult, fetchDocument } from './fetch.ts';
export { HTTP_LIMITS } from './limits.ts';
export { resolveAllowed } from './resolve.ts';
