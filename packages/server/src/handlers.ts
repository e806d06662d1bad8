type Handler = (request: Request) => Promise<Response>;

/** The interface between Next's routes and the running process. */
export interface Handlers {
  api: Handler;
  auth: Handler;
  ready: () => Response;
  metrics: () => Promise<Response>;
  /** An error response or a redirect; undefined when the page may be served. */
  guardPage: (request: Request) => Promise<Response | undefined>;
}

// Next gives instrumentation.ts, the proxy and the routes each their own copy of a module.
const shared = globalThis as { berthHandlers?: Handlers };

export function publishHandlers(handlers: Handlers): void {
  shared.berthHandlers = handlers;
}

export function handlers(): Handlers {
  if (!shared.berthHandlers) throw new Error('instrumentation.ts has not started Berth');
  return shared.berthHandlers;
}
