// The other end of `helpers.js`.

import { CACHE } from "./disk.js";
import { watchFlag } from "./flags.js";
import { helpers } from "./helpers.js";
import { startPython } from "./python.js";

let turn = Promise.resolve();
let answer, known;

const line = { report: (value) => postMessage({ sort: "report", value }) };

const steps = {
  async start({ files, cores, flag }) {
    line.isStopped = watchFlag(flag);
    const { python, disk } = await startPython();
    helpers.cores = cores;
    disk.write(files);
    known = disk.stamps();
    ({ answer } = python.pyimport("rulewright.web_workers"));
  },

  async call({ request }) {
    const reply = await answer(request, line);
    const cached = helpers.disk.read(known).filter(([path]) => path.startsWith(CACHE));
    known = helpers.disk.stamps();
    postMessage({ sort: "reply", reply, cached });
  },
};

const fail = (error) => postMessage({ sort: "failed", error: `${error}` });

onmessage = ({ data }) => { turn = turn.then(() => steps[data.sort](data)).catch(fail); };
onunhandledrejection = ({ reason }) => fail(reason);
