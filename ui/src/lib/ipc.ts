// The only module that talks to Rust. A call that fails rejects with a `Problem`.
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { AuditCheck } from "../bindings/AuditCheck";
import type { Backtest } from "../bindings/Backtest";
import type { BatchItem } from "../bindings/BatchItem";
import type { Card } from "../bindings/Card";
import type { Client } from "../bindings/Client";
import type { ConnectionPlan } from "../bindings/ConnectionPlan";
import type { ConnectionStatus } from "../bindings/ConnectionStatus";
import type { ConnectionStep } from "../bindings/ConnectionStep";
import type { ConnectorType } from "../bindings/ConnectorType";
import type { ConsideredRule } from "../bindings/ConsideredRule";
import type { Decided } from "../bindings/Decided";
import type { Chapter } from "../bindings/Chapter";
import type { DemoView } from "../bindings/DemoView";
import type { Decision } from "../bindings/Decision";
import type { ChangeStanding } from "../bindings/ChangeStanding";
import type { DraftCheck } from "../bindings/DraftCheck";
import type { Edit } from "../bindings/Edit";
import type { EditableHunk } from "../bindings/EditableHunk";
import type { EditStart } from "../bindings/EditStart";
import type { FormPage } from "../bindings/FormPage";
import type { GrantOffer } from "../bindings/GrantOffer";
import type { InboxPage } from "../bindings/InboxPage";
import type { InvitationView } from "../bindings/InvitationView";
import type { Launch } from "../bindings/Launch";
import type { LimitsForm } from "../bindings/LimitsForm";
import type { ListView } from "../bindings/ListView";
import type { MailForm } from "../bindings/MailForm";
import type { McpAddress } from "../bindings/McpAddress";
import type { Moment } from "../bindings/Moment";
import type { NewAgent } from "../bindings/NewAgent";
import type { Overview } from "../bindings/Overview";
import type { Problem } from "../bindings/Problem";
import type { RowPlace } from "../bindings/RowPlace";
import type { RulesView } from "../bindings/RulesView";
import type { Ruling } from "../bindings/Ruling";
import type { SecretInput } from "../bindings/SecretInput";
import type { SettingsView } from "../bindings/SettingsView";
import type { Setup } from "../bindings/Setup";
import type { SheetMatch } from "../bindings/SheetMatch";
import type { SheetPlace } from "../bindings/SheetPlace";
import type { SheetRequest } from "../bindings/SheetRequest";
import type { SheetSearch } from "../bindings/SheetSearch";
import type { SheetView } from "../bindings/SheetView";
import type { SheetWindow } from "../bindings/SheetWindow";
import type { Side } from "../bindings/Side";
import type { Span } from "../bindings/Span";
import type { Suggestion } from "../bindings/Suggestion";
import type { TablePage } from "../bindings/TablePage";
import type { Typable } from "../bindings/Typable";
import type { Verdict } from "../bindings/Verdict";
import type { WindowEvent } from "../bindings/WindowEvent";
import { t } from "./i18n";
import { ask } from "./passphrase.svelte";

export function asProblem(error: unknown): Problem {
  const known = typeof error === "object" && error !== null && "code" in error;
  return known ? (error as Problem) : { code: "window", message: String(error) };
}

/** A call that needs a signing key. If Rust wants the passphrase first, it has sent nothing yet. */
async function signed<T>(command: string, args: { id: string } & Record<string, unknown>) {
  try {
    return await invoke<T>(command, args);
  } catch (error) {
    const problem = asProblem(error);
    if (problem.code !== "locked" && problem.code !== "passphrase_rule") throw error;
    if (await ask(args.id, problem)) return invoke<T>(command, args);
    throw { code: "cancelled", message: t("passphrase-cancelled") } satisfies Problem;
  }
}

const hearers = new Set<(event: WindowEvent) => void>();

/** Await this before the first call, so that no change after that call goes unheard. */
export const listening = listen<WindowEvent>("window-event", ({ payload }) =>
  hearers.forEach((hear) => hear(payload)),
);

/** Gives the function that stops it. */
export function onEvent(hear: (event: WindowEvent) => void): () => void {
  hearers.add(hear);
  return () => hearers.delete(hear);
}

export const launch = () => invoke<Launch>("launch");
export const retryLaunch = () => invoke<Launch>("retry_launch");
export const createKey = (passphrase: string | null) =>
  invoke<Launch>("create_key", { passphrase });
export const replaceKey = (passphrase: string | null) =>
  invoke<Launch>("replace_key", { passphrase });
export const unlock = (passphrase: string) => invoke<Launch>("unlock", { passphrase });
export const kept = () => invoke<Record<string, string>>("kept");
export const keep = (key: string, json: string | null) => invoke<null>("keep", { key, json });
export const demoStory = () => invoke<DemoView>("demo_story");
export const resetDemo = (chapter: Chapter) => invoke<Launch>("reset_demo", { chapter });

export const list = (view: ListView, offset: number, limit: number, reach = 0) =>
  invoke<InboxPage>("list", { view, offset, limit, reach });
export const locate = (view: ListView, id: string) => invoke<RowPlace>("locate", { view, id });
export const summariseBatch = (ids: string[], decision: Decision) =>
  invoke<BatchItem[]>("summarise_batch", { ids, decision });
export const decideInBatch = (item: BatchItem, decision: Decision, reason: string | null) =>
  signed<Decided>("decide_in_batch", { id: item.entry.id, hash: item.hash, decision, reason });
export const checkAudit = () => invoke<AuditCheck>("check_audit");
export const exportAudit = () => invoke<string | null>("export_audit");
export const exportHistory = (view: ListView) => invoke<string | null>("export_history", { view });

export const card = (id: string) => invoke<Card>("card", { id });
export const decide = (shown: Card, decision: Decision, reason: string | null) =>
  signed<Decided>("decide", { id: shown.entry.id, hash: shown.hash, decision, reason });
export const refresh = (id: string) => signed<string>("refresh", { id });
export const settle = (id: string, verdict: Verdict) => signed<null>("settle", { id, verdict });

export const considered = (id: string) => invoke<ConsideredRule[]>("considered", { id });
export const offerGrant = (action: string, span: Span | null) =>
  invoke<GrantOffer>("offer_grant", { action, span });
export const saveGrant = (id: string, despiteDiscards: boolean) =>
  invoke<null>("save_grant", { id, despiteDiscards });

export const previewRows = (id: string, sheet: number, view: SheetView, request: SheetRequest) =>
  invoke<SheetWindow>("preview_rows", { id, sheet, view, request });
export const previewLocate = (id: string, sheet: number, view: SheetView, place: SheetPlace) =>
  invoke<number | null>("preview_locate", { id, sheet, view, place });
export const previewFind = (id: string, sheet: number, view: SheetView, search: SheetSearch) =>
  invoke<SheetMatch | null>("preview_find", { id, sheet, view, search });
export const previewTable = (id: string, file: number, first: number) =>
  invoke<TablePage | null>("preview_table", { id, file, first });
export const previewImage = (id: string, file: number, side: Side) =>
  invoke<ArrayBuffer>("preview_image", { id, file, side });

export const timeline = (id: string) => invoke<Moment[]>("timeline", { id });
export const changeStanding = (id: string) => invoke<ChangeStanding>("change_standing", { id });
export const undo = (id: string) => signed<string>("undo", { id });

const shown = ({ entry, hash }: Card) => ({ id: entry.id, hash });
export const editStart = (card: Card) => invoke<EditStart>("edit_start", shown(card));
export const editFields = (card: Card, first: number) =>
  invoke<FormPage>("edit_fields", { ...shown(card), first });
export const editHunks = (card: Card, file: number, first: number) =>
  invoke<EditableHunk[]>("edit_hunks", { ...shown(card), file, first });
export const editText = (card: Card, file: number) =>
  invoke<Typable>("edit_text", { ...shown(card), file });
export const edit = (card: Card, edit: Edit) => signed<string>("edit", { ...shown(card), edit });

export const rules = () => invoke<RulesView>("rules");
export const suggestions = () => invoke<Suggestion[]>("suggestions");
export const overview = (days: number) => invoke<Overview>("overview", { days });
export const revokeGrant = (id: string) => invoke<Setup>("revoke_grant", { id });
export const checkPolicy = (text: string) => invoke<DraftCheck>("check_policy", { text });
export const choosePreset = (text: string, preset: string) =>
  invoke<string>("choose_preset", { text, preset });
export const tryCommand = (text: string, agent: string, script: string) =>
  invoke<Ruling>("try_command", { text, agent, script });
export const reviewPolicy = (text: string, replaces: string) =>
  invoke<Backtest>("review_policy", { text, replaces });
export const savePolicy = (text: string) => invoke<null>("save_policy", { text });

export const setPaused = (paused: boolean) => invoke<Setup>("set_paused", { paused });
export const setQuietHours = (typed: [string, string] | null) =>
  invoke<null>("set_quiet_hours", { typed });
export const setStartAtLogin = (wanted: boolean) => invoke<null>("set_start_at_login", { wanted });
export const quit = () => invoke<null>("quit");

export const saveMail = (form: MailForm, password: SecretInput) =>
  invoke<null>("save_mail", { form, password });
export const removeMail = () => invoke<null>("remove_mail");
export const sendTestMail = () => invoke<null>("send_test_mail");
export const addMcpServer = (name: string, address: McpAddress, secret: SecretInput) =>
  invoke<null>("add_mcp_server", { name, address, secret });
export const removeMcpServer = (name: string) => invoke<null>("remove_mcp_server", { name });
export const startMcpServer = (name: string) => invoke<null>("start_mcp_server", { name });
export const reviewMcpServer = (name: string) => invoke<null>("review_mcp_server", { name });
export const saveEndpoint = (
  replaces: string | null,
  name: string,
  url: string,
  bearer: SecretInput,
) => invoke<null>("save_endpoint", { replaces, name, url, bearer });
export const removeEndpoint = (name: string) => invoke<null>("remove_endpoint", { name });

export const saveBackend = (
  replaces: string | null,
  name: string,
  url: string,
  bearer: SecretInput,
) => invoke<null>("save_backend", { replaces, name, url, bearer });
export const testBackend = (
  replaces: string | null,
  name: string,
  url: string,
  bearer: SecretInput,
) => invoke<null>("test_backend", { replaces, name, url, bearer });
export const saveLimits = (name: string, form: LimitsForm) =>
  invoke<null>("save_limits", { name, form });
export const pickList = () => invoke<string | null>("pick_list");
export const removeBackend = (name: string) => invoke<null>("remove_backend", { name });

export const saveConnector = (
  kind: ConnectorType,
  replaces: string | null,
  name: string,
  url: string,
  key: SecretInput,
) => invoke<null>("save_connector", { kind, replaces, name, url, key });
export const testConnector = (
  kind: ConnectorType,
  replaces: string | null,
  name: string,
  url: string,
  key: SecretInput,
) => invoke<number>("test_connector", { kind, replaces, name, url, key });
export const removeConnector = (name: string) => invoke<null>("remove_connector", { name });
export const respond = (card: Card, message: string) =>
  signed<string>("respond", { ...shown(card), message });

export const readInvitation = (text: string) => invoke<InvitationView>("read_invitation", { text });
export const pairGate = (text: string, passphrase: string) =>
  invoke<null>("pair_gate", { text, passphrase });
export const forgetGate = (name: string) => invoke<null>("forget_gate", { name });
export const reconnectGate = (name: string) => invoke<null>("reconnect_gate", { name });
export const acceptNewLog = (name: string) => invoke<null>("accept_new_log", { name });
export const unlockFor = (id: string, passphrase: string) =>
  invoke<null>("unlock_for", { id, passphrase });
export const lockGates = () => invoke<null>("lock_gates");

export const setup = () => invoke<Setup>("setup");
export const settings = () => invoke<SettingsView>("settings");
export const setRetention = (days: number | null) => invoke<Setup>("set_retention", { days });
export const allowCommands = (name: string, allowed: boolean) =>
  invoke<Setup>("allow_commands", { name, allowed });
export const pickFolder = () => invoke<string | null>("pick_folder");
export const addWorkspace = (path: string) => invoke<Setup>("add_workspace", { path });
export const removeWorkspace = (path: string) => invoke<Setup>("remove_workspace", { path });
export const connections = () => invoke<ConnectionStatus[]>("connections");
export const planConnection = (client: Client, step: ConnectionStep) =>
  invoke<ConnectionPlan>("plan_connection", { client, step });
export const applyConnection = (id: string) => invoke<Setup>("apply_connection", { id });
export const addAgent = (name: string) => invoke<NewAgent>("add_agent", { name });
export const removeAgent = (name: string) => invoke<Setup>("remove_agent", { name });
