export { type File, kindOf, LONGEST_FILE } from './files.ts';
export * from './init.ts';
export { slug } from './names.ts';
export { dotenvText, manifestText } from './print.ts';
