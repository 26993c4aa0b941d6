import { type Logger, messageOf, type Settings } from "@longhaul/infra";
import type { AgentManifest } from "@longhaul/protocol";
import { Succession } from "../supervisor/succession.ts";
import { AgentWatcher } from "./watcher.ts";
import { WorkerProcess } from "./worker-process.ts";

/** Runs agent files in a worker process, and in a new one each time that they change or that process dies. */
export class ReloadingWorker {
  readonly #files: string[];
  readonly #settings: Settings;
  readonly #log: Logger;
  readonly #watcher: AgentWatcher = new AgentWatcher();
  /** The newest process is last. The earlier ones are finishing their steps, or run until the latest has started. */
  readonly #processes: Set<WorkerProcess> = new Set();
  /** The crash history of a process that has died, which its replacement takes over. */
  #crashedSuccession: Succession | undefined;
  #isStopping = false;

  constructor(files: string[], settings: Settings, log: Logger) {
    this.#files = files;
    this.#settings = settings;
    this.#log = log;
  }

  /** Loads the files in a new process, which takes no tasks yet. */
  load(): Promise<AgentManifest[]> {
    return this.#watcher.watch((onFile) => {
      this.#processes.add(new WorkerProcess(this.#crashedSuccession ?? new Succession(), onFile));
      this.#crashedSuccession = undefined;
      return this.#withLatest((latest) => latest.load(this.#files));
    });
  }

  /** Gives the tasks to the process that has just loaded. */
  start(): Promise<void> {
    return this.#withLatest(async (latest) => {
      await latest.start(this.#settings);
      void latest.crashed.then((code) => this.#onCrash(latest, code));
      // Not awaited: a long step of the old code must not hold up the next edit.
      for (const earlier of this.#processes) if (earlier !== latest) void this.#stop(earlier);
    });
  }

  async reloadOnChanges(): Promise<void> {
    for await (const _change of this.#watcher.changes()) {
      if (this.#isStopping) return;
      try {
        await this.load();
        await this.start();
        this.#log.info("Reloaded");
      } catch (error) {
        const outlook = this.#processes.size > 0 ? "the old code keeps running" : "no task runs until this is mended";
        if (!this.#isStopping) this.#log.error(`Not reloaded; ${outlook}. ${messageOf(error)}`);
      }
    }
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await Promise.all([...this.#processes].map((each) => this.#stop(each)));
  }

  /** Code that has failed halfway may have started timers too, so its process is stopped. */
  async #withLatest<Result>(work: (latest: WorkerProcess) => Promise<Result>): Promise<Result> {
    const latest = [...this.#processes].at(-1);
    if (!latest) throw new Error("The worker has stopped.");
    try {
      return await work(latest);
    } catch (error) {
      await this.#stop(latest);
      throw error;
    }
  }

  async #stop(worker: WorkerProcess): Promise<void> {
    await worker.stop();
    if (this.#processes.delete(worker)) worker.succession.close();
  }

  #onCrash(dead: WorkerProcess, code: number): void {
    if (!dead.succession.needsReplacement) {
      this.#log.error(`The agents' code ended its process, with code ${code}`);
      process.exit(code);
    }
    this.#processes.delete(dead);
    this.#crashedSuccession = dead.succession;
    this.#watcher.markChanged();
  }
}
