// The exports of wasm/popup, whose glue the build generates.
export default function init(): Promise<unknown>;
export function start(): Promise<void>;
