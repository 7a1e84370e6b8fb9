// The page of a private link: one seat at one table.

import { TableLine, useToken } from "./api.js";
import { byId } from "./dom.js";
import { TableView } from "./table/view.js";

useToken(location.hash.slice(1));
addEventListener("hashchange", () => location.reload());
new TableView(byId("table"), new TableLine()).watch();
