// The files of one Python, which lie in memory. A list of files is of `[path, { data, time }]`.

export const CACHE = "/cache";

export class Disk {
  /** The page keeps its drafts under this name, so two sites on one host stay apart. */
  folder = `/this browser${new URL("..", import.meta.url).pathname}`.replace(/\/$/, "");

  constructor(system) {
    this.system = system;
    for (const folder of [CACHE, this.folder]) system.mkdirTree(folder);
    system.chdir(this.folder);
  }

  /** A map from each path to something that changes whenever its file does. */
  stamps(folders = [this.folder, CACHE], found = new Map()) {
    for (const folder of folders) {
      for (const name of this.system.readdir(folder).filter((each) => each !== "." && each !== "..")) {
        const { mode, ino, size, mtime } = this.system.stat(`${folder}/${name}`);
        if (this.system.isDir(mode)) this.stamps([`${folder}/${name}`], found);
        else found.set(`${folder}/${name}`, `${ino} ${size} ${folder.startsWith(CACHE) || +mtime}`);
      }
    }
    return found;
  }

  /** All of them, or those that are new or changed since the `earlier` stamps. */
  read(earlier = new Map()) {
    const changed = [...this.stamps()].filter(([path, stamp]) => earlier.get(path) !== stamp);
    return changed.map(([path]) => [path, { data: this.system.readFile(path), time: +this.system.stat(path).mtime }]);
  }

  write(files) {
    for (const [path, { data, time }] of files) {
      this.system.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      this.system.writeFile(path, data);
      if (time) this.system.utime(path, time, time);
    }
  }
}
