import { mount } from "svelte";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import App from "./App.svelte";
import { t } from "./lib/i18n";
import * as ipc from "./lib/ipc";
import { loadKept } from "./lib/kept";

// Asked first, so that the answer travels while the rest is set up.
const launching = ipc.listening.then(ipc.launch);
void loadKept().finally(() => mount(App, { target: document.body, props: { launching } }));
// The first number to be written loads the system's formats, best while there is nothing else to do.
t("count", { count: 0 });
