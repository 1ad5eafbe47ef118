import { mount } from "svelte";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import App from "./App.svelte";
import { t } from "./lib/i18n";
import { loadKept } from "./lib/kept";

void loadKept().finally(() => mount(App, { target: document.body }));
// The first number to be written loads the system's formats, best while Rust is answering.
t("count", { count: 0 });
