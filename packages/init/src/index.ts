export { envFilesOf } from './compose.ts';
export { type File, kindOf, LONGEST_FILE } from './files.ts';
export * from './init.ts';
export * from './print.ts';
export { slug } from './volumes.ts';
