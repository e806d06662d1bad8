import type { z } from 'zod';
import * as archive from './archive.ts';
import * as data from './data.ts';
import * as dumps from './dumps.ts';
import * as member from './member.ts';

/** What the operator and the Python in its pods tell each other. Each becomes a type in `messages.pyi`. */
export const MESSAGES: Record<string, z.ZodType> = { ...archive, ...data, ...dumps, ...member };
