/** One worker's life: requests and their replies, until it is ended or dies. */
import { launch } from "./launch";
import { supply } from "./supplies";
import { EngineError, type FailureCode } from "./types";

const LARGE_FILE_BYTES = 10_000_000;

export interface Envelope {
  op: string;
  args: object;
  locale: string;
  decimals: number;
}

interface News {
  reply?: string;
  progress?: number;
  /** Why Python could not start, or has crashed. */
  fatal?: string;
  /** The name of a lock that the worker holds for as long as it lives. */
  alive?: string;
}

type Pending = { resolve(result: never): void; reject(error: EngineError): void };

export class Client {
  readonly ready: Promise<void>;
  /** Rejects when the worker is no more. */
  readonly ended: Promise<never>;
  private worker?: Worker;
  private started = false;
  private ending?: EngineError;
  private announceEnd: (error: EngineError) => void = () => {};
  private readonly pending = new Map<number, Pending>();
  private readonly sentFiles = new Map<string, number>();
  private lastId = 0;

  constructor(private readonly onProgress: (share: number) => void = () => {}) {
    this.ended = new Promise((_, reject) => {
      this.announceEnd = reject;
    });
    const launched = launch((worker) => this.attach(worker)).then(
      () => {
        this.started = true;
      },
      (cause) => this.fail(cause instanceof Error ? cause.message : String(cause)),
    );
    this.ready = Promise.race([this.ended, launched]);
  }

  /** `files` are the sources that the request names. Each one's bytes travel once. */
  async ask<Result>(envelope: Envelope, files: [string, Uint8Array][]): Promise<Result> {
    await this.ready;
    if (this.ending) throw new EngineError("unstarted");
    for (const [source, bytes] of files.filter(([name]) => !this.sentFiles.has(name))) {
      this.makeRoom(files.map(([name]) => name));
      this.sentFiles.set(source, bytes.length);
      this.worker?.postMessage({ source, bytes });
    }
    const id = ++this.lastId;
    this.worker?.postMessage({ request: JSON.stringify({ id, ...envelope }) });
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
  }

  /** Python cannot be interrupted, so the only way to stop a calculation is to end its worker. */
  end(code: FailureCode, message = "", isRunning = true): void {
    if (this.ending) return;
    this.ending = new EngineError(code, message);
    this.worker?.terminate();
    this.announceEnd(this.ending);
    const queued = [...this.pending.values()];
    if (isRunning) queued.shift()?.reject(this.ending);
    for (const { reject } of queued) reject(new EngineError("unstarted"));
  }

  /** Has the worker let go of large files that are not in use. They are sent again if need be. */
  private makeRoom(inUse: string[]): void {
    for (const [source, size] of this.sentFiles) {
      if (size < LARGE_FILE_BYTES || inUse.includes(source)) continue;
      this.sentFiles.delete(source);
      this.worker?.postMessage({ unused: source });
    }
  }

  private fail(cause: string): void {
    this.end(this.started ? "stopped" : "start", cause);
  }

  private attach(worker: Worker): void {
    this.worker = worker;
    if (this.ending) worker.terminate();
    supply(worker).catch((cause) => this.fail(cause.message));
    worker.addEventListener("error", (event) => this.fail(event.message));
    // PyScript passes a failed start to this handler, as well as to the caller.
    worker.onerror = () => {};
    worker.addEventListener("message", ({ data }: MessageEvent<News | null>) => {
      if (data?.reply !== undefined) this.settle(data.reply);
      else if (data?.progress !== undefined) this.onProgress(data.progress);
      else if (data?.fatal !== undefined) this.fail(data.fatal);
      else if (data?.alive) navigator.locks.request(data.alive, () => this.fail(""));
    });
  }

  private settle(reply: string): void {
    const { id, result, error } = JSON.parse(reply);
    const pending = this.pending.get(id);
    this.pending.delete(id);
    if (error) pending?.reject(new EngineError(error.code, error.message, error.field));
    else pending?.resolve(result as never);
    // WebAssembly never gives memory back, so only a new worker has room again.
    if (error?.code === "memory") this.end("cancelled", "", false);
  }
}
