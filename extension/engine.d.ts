// The exports of wasm/engine, whose glue the build generates.
export default function init(): Promise<unknown>;
export function start(crash?: string): Promise<void>;
export function on_event(name: string, args: unknown[]): void;
/** Replaces the instance with a new one. */
export function __wbg_reset_state(): void;
