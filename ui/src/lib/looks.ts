// The icon and colour of each verb, flag and state. Words always go with them.
import Ban from "icons/ban";
import Banknote from "icons/banknote";
import CircleCheck from "icons/circle-check";
import CirclePause from "icons/circle-pause";
import CircleQuestionMark from "icons/circle-question-mark";
import CircleX from "icons/circle-x";
import Clock from "icons/clock";
import EyeOff from "icons/eye-off";
import FileDiff from "icons/file-diff";
import FilePen from "icons/file-pen";
import FilePlus from "icons/file-plus";
import Globe from "icons/globe";
import KeyRound from "icons/key-round";
import Layers from "icons/layers";
import Mail from "icons/mail";
import Megaphone from "icons/megaphone";
import MessageSquareWarning from "icons/message-square-warning";
import RefreshCw from "icons/refresh-cw";
import Repeat from "icons/repeat";
import Reply from "icons/reply";
import ScrollText from "icons/scroll-text";
import ShieldAlert from "icons/shield-alert";
import ShoppingCart from "icons/shopping-cart";
import Tag from "icons/tag";
import Terminal from "icons/terminal";
import Trash from "icons/trash";
import TriangleAlert from "icons/triangle-alert";
import Undo2 from "icons/undo-2";
import UserPlus from "icons/user-plus";
import Wrench from "icons/wrench";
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
