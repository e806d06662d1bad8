export type { SignInCause } from './http/redirect.ts';
export { main } from './main.ts';
