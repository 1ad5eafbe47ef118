// The icon and colour of each verb, flag and state. Words always go with them.
import Ban from "@lucide/svelte/icons/ban";
import Banknote from "@lucide/svelte/icons/banknote";
import CircleCheck from "@lucide/svelte/icons/circle-check";
import CirclePause from "@lucide/svelte/icons/circle-pause";
import CircleQuestionMark from "@lucide/svelte/icons/circle-question-mark";
import CircleX from "@lucide/svelte/icons/circle-x";
import Clock from "@lucide/svelte/icons/clock";
import EyeOff from "@lucide/svelte/icons/eye-off";
import FileDiff from "@lucide/svelte/icons/file-diff";
import FilePen from "@lucide/svelte/icons/file-pen";
import FilePlus from "@lucide/svelte/icons/file-plus";
import Globe from "@lucide/svelte/icons/globe";
import KeyRound from "@lucide/svelte/icons/key-round";
import Layers from "@lucide/svelte/icons/layers";
import Mail from "@lucide/svelte/icons/mail";
import Megaphone from "@lucide/svelte/icons/megaphone";
import MessageSquareWarning from "@lucide/svelte/icons/message-square-warning";
import RefreshCw from "@lucide/svelte/icons/refresh-cw";
import Repeat from "@lucide/svelte/icons/repeat";
import Reply from "@lucide/svelte/icons/reply";
import ScrollText from "@lucide/svelte/icons/scroll-text";
import ShieldAlert from "@lucide/svelte/icons/shield-alert";
import ShoppingCart from "@lucide/svelte/icons/shopping-cart";
import Tag from "@lucide/svelte/icons/tag";
import Terminal from "@lucide/svelte/icons/terminal";
import Trash from "@lucide/svelte/icons/trash";
import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
import Undo2 from "@lucide/svelte/icons/undo-2";
import UserPlus from "@lucide/svelte/icons/user-plus";
import Wrench from "@lucide/svelte/icons/wrench";
import type { Flag } from "../bindings/Flag";
import type { State } from "../bindings/State";
import type { Verb } from "../bindings/Verb";

export type Tone = "good" | "warning" | "danger" | "neutral";
type Icon = typeof Ban;
type Look = { icon: Icon; tone: Tone };

export const verbs: Record<Verb, Look> = {
  create: { icon: FilePlus, tone: "good" },
  change: { icon: FilePen, tone: "good" },
  write: { icon: FilePen, tone: "good" },
  delete: { icon: Trash, tone: "danger" },
  patch: { icon: FileDiff, tone: "good" },
  run: { icon: Terminal, tone: "warning" },
  call: { icon: Wrench, tone: "warning" },
  mail: { icon: Mail, tone: "warning" },
  request: { icon: Globe, tone: "warning" },
  reply: { icon: Reply, tone: "warning" },
  pause: { icon: CirclePause, tone: "neutral" },
  undo: { icon: Undo2, tone: "good" },
  update: { icon: Tag, tone: "good" },
  order: { icon: ShoppingCart, tone: "warning" },
  refund: { icon: Banknote, tone: "warning" },
  publish: { icon: Megaphone, tone: "warning" },
};

export const flags: Record<Flag, Icon> = {
  already_handled: Repeat,
  overlap: Layers,
  hidden_characters: EyeOff,
  unconfined: ShieldAlert,
  unsandboxed: ShieldAlert,
  changed_tool: Wrench,
  flagged_text: MessageSquareWarning,
  long_command: ScrollText,
  sensitive: KeyRound,
  misleading_mail: TriangleAlert,
  new_recipient: UserPlus,
};

export const states: Record<State, Look> = {
  staged: { icon: Clock, tone: "neutral" },
  applying: { icon: Clock, tone: "neutral" },
  approved: { icon: CircleCheck, tone: "good" },
  released: { icon: CircleCheck, tone: "good" },
  applied: { icon: CircleCheck, tone: "good" },
  failed: { icon: CircleX, tone: "danger" },
  partial: { icon: TriangleAlert, tone: "danger" },
  unknown: { icon: CircleQuestionMark, tone: "warning" },
  refused: { icon: Ban, tone: "danger" },
  discarded: { icon: Ban, tone: "neutral" },
  expired: { icon: Clock, tone: "neutral" },
  stale: { icon: TriangleAlert, tone: "warning" },
  superseded: { icon: RefreshCw, tone: "neutral" },
  answered_elsewhere: { icon: CircleCheck, tone: "neutral" },
};
