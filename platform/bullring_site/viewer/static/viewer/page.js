// The entry point on the site.

import { startViewer } from "./viewer.js";

const game = JSON.parse(document.getElementById("viewer-document").textContent);
startViewer(document.querySelector(".v-viewer"), game);
