import { z } from 'zod';

const words = z.union([z.string(), z.array(z.string())]);
const text = z.string().optional();

/** The keys that are read. All scalars are text. */
export const serviceSchema = z.looseObject({
  image: text,
  build: z.union([z.string(), z.looseObject({ context: text, dockerfile: text, target: text })]).optional(),
  command: words.optional(),
  entrypoint: words.optional(),
  working_dir: text,
  container_name: text,
  hostname: text,
  environment: z.record(z.string(), z.string().nullable()).optional(),
  env_file: z.array(z.union([z.string(), z.object({ path: z.string(), format: text })])).optional(),
  ports: z.array(z.union([z.string(), z.object({ target: z.string(), protocol: text })])).optional(),
  expose: z.array(z.string()).optional(),
  volumes: z
    .array(z.union([z.string(), z.looseObject({ type: text, source: text, target: z.string(), read_only: text })]))
    .optional(),
  volumes_from: z.array(z.string()).optional(),
  healthcheck: z.looseObject({ test: words.optional(), disable: text }).optional(),
  deploy: z.looseObject({ replicas: text }).optional(),
  scale: text,
  depends_on: z.record(z.string(), z.looseObject({ condition: text }).nullable()).optional(),
  profiles: z.array(z.string()).optional(),
});

export interface Service {
  name: string;
  keys: z.infer<typeof serviceSchema>;
  /** Such as `compose.yaml:12: services.web.ports`. */
  at: (key?: string) => string;
}
