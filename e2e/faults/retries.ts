import { eventually } from '@berth/testing';

/** Retries while the API server is unavailable. A 404 counts as done. */
export const withRetries = (request) =>
  eventually(() => request().catch((error) => (error.status === 404 ? undefined : Promise.reject(error))));
