import type { Piece } from "./Piece";
export type AboutTool = { description: Array<Piece>, read_only: boolean, destructive: boolean, };
