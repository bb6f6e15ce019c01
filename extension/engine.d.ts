// The exports of wasm/engine, whose glue the build generates.
export default function init(): Promise<unknown>;
export function start(): Promise<void>;
export function on_event(name: string, args: unknown[]): void;
