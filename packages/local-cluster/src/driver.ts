import type { Server } from 'node:net';

export interface ClusterOptions {
  /** The API server's port on 127.0.0.1, which also names the cluster. Default: a free one. */
  port?: number;
  /** false: the control plane alone, where that starts faster. */
  pods?: boolean;
  /** false: kind's nodes don't get Spilo, nginx, busybox and Valkey, which only tests need at once. */
  testImages?: boolean;
  /** How many nodes run pods. With more than one, the control plane is apart, so that any of them can be lost. */
  nodes?: number;
  /** More flags for the API server. A flag may name a file by its absolute path on this machine. */
  apiServerArgs?: string[];
  /** Keep running after this process ends. */
  detached?: boolean;
  /** Boot kind's node again if it stops before `stop` is called. */
  revives?: boolean;
  /** Start the kept cluster, or make it. `stop` then leaves its state for the next start. */
  keep?: boolean;
  /** Called with a message for each slow step. */
  report?: (message: string) => void;
  /** Aborts the start. */
  signal?: AbortSignal;
}

/** A Node program as an image: `folder` becomes /app, and `node /app/<entry>` runs as uid 1000. */
export interface NodeImage {
  /** Such as localhost/berth:dev. */
  tag: string;
  folder: string;
  entry: string;
}

/** A public image, and the conda-forge package of the same version that stands in for it. */
export interface Program {
  image: string;
  package: string;
  version: string;
  binary: string;
}

export interface Command {
  file: string;
  args: string[];
}

/** What differs between kind and the Docker-less node. */
export interface Driver {
  /** Makes the cluster, or boots the kept one again. */
  start(options: ClusterOptions): Promise<void>;
  /** Ends its processes, and keeps its state. */
  halt(): Promise<void>;
  /** Ends its processes, and deletes its state. */
  delete(): Promise<void>;
  isRunning(): Promise<boolean>;
  /** The command line that runs a program inside the control plane's node. */
  inNode(...command: string[]): Promise<Command>;
  /** The same for the node of that name. */
  inNamedNode(name: string, ...command: string[]): Promise<Command>;
  /** Kills every process of a node other than the control plane's. The result boots it again. */
  powerOff(name: string): Promise<() => Promise<void>>;
  loadImage(image: NodeImage): Promise<void>;
  loadProgram(program: Program): Promise<void>;
  /** Makes `relay` listen where the node can reach it, and has the node pass its own `port` on to it. */
  bridge(port: number, relay: Server): Promise<() => Promise<void>>;
  /** The node's address, as pods see it. */
  address(): Promise<string>;
}

/** An error whose message is enough for the user, without a stack trace. */
export class LocalClusterError extends Error {}
