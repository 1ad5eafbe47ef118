import { mount } from "svelte";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import App from "./App.svelte";
import { loadKept } from "./lib/kept";
import { boundStyleCache } from "./lib/style-cache";

boundStyleCache();
void loadKept().finally(() => mount(App, { target: document.body }));
