// Keeps the user's files and games, and the bots' networks, in IndexedDB.

const FILES = "files";

const outcome = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = request.onabort = (event) => reject(event.target.error);
});

export class Store {
  /** "forbidden" or "full" while work is only in memory. `announce` is told when it changes. */
  trouble = null;
  #writing = Promise.resolve();

  constructor(name, announce) {
    Object.assign(this, { name, announce });
  }

  async read() {
    try {
      const opening = indexedDB.open(this.name, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(FILES);
      const database = await outcome(opening);
      const files = database.transaction(FILES).objectStore(FILES);
      const [paths, contents] = await Promise.all([files.getAllKeys(), files.getAll()].map(outcome));
      this.database = database;
      return paths.map((path, at) => [path, contents[at]]);
    } catch {
      this.trouble = "forbidden";
      return [];
    }
  }

  /** What the disk holds now came from the site or from here, so only changes to it are stored. */
  follow(disk) {
    Object.assign(this, { disk, stored: disk.stamps() });
  }

  /** It never fails. What could not be written is tried again the next time. */
  catchUp() {
    if (this.database) this.#writing = this.#writing.then(() => this.#write()).then(() => this.#note(null), () => this.#note("full"));
    return this.#writing;
  }

  async #write() {
    const stamps = this.disk.stamps();
    const changed = this.disk.read(this.stored);
    const gone = [...this.stored.keys()].filter((path) => !stamps.has(path));
    if (!changed.length && !gone.length) return;
    const transaction = this.database.transaction(FILES, "readwrite");
    for (const path of gone) transaction.objectStore(FILES).delete(path);
    for (const [path, file] of changed) transaction.objectStore(FILES).put(file, path);
    await outcome(transaction);
    this.stored = stamps;
  }

  #note(trouble) {
    if (trouble !== this.trouble) this.announce((this.trouble = trouble));
  }
}
