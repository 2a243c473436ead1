// The types that every script may name. api.d.ts is made from the API's own schema at each check.
import type { components, paths } from "./api";

type Pattern<Route> = Route extends `${infer Before}{${infer Name}}${infer After}`
  ? `${Before}${Name extends "code" | "kit" ? string : number}${Pattern<After>}`
  : Route;
type Json<Operation> = Operation extends { responses: { 200: { content: { "application/json": infer Body } } } }
  ? Body
  : never;
type Replies<Method extends string, Path> = {
  [Route in keyof paths]: Path extends Pattern<Route> | `${Pattern<Route>}?${string}`
    ? Json<paths[Route][Lowercase<Method> & keyof paths[Route]]>
    : never;
}[keyof paths];

declare global {
  /** A record of the API by its name in Python, as in `Api["BotRecord"]`. */
  type Api = components["schemas"];

  /** What a call gets back. It is unchecked where the path is not written out. */
  type Reply<Method extends string, Path extends string> = string extends Method
    ? any
    : [Replies<Method, Path>] extends [never]
      ? any
      : Replies<Method, Path>;

  /** `you` is set by the page, for the viewer's own seat. */
  type Player = Api["PlayerOnBoard"] & { you?: boolean };

  /** One round. Beyond these, its keys depend on the game. */
  type Frame = { round: number; moves: any[]; scores: number[]; [key: string]: any };

  /** What a board draws. */
  type Snapshot = Omit<Api["Snapshot"], "players" | "recent" | "settings"> & {
    settings: Record<string, any>;
    players: Player[];
    recent: Frame[];
  };

  interface HTMLElementTagNameMap {
    "match-board": import("../../static/js/board.js").MatchBoard;
  }

  // The pages look up HTML elements, and listen to them, unless a script says otherwise.
  interface ParentNode {
    querySelector<K extends keyof HTMLElementTagNameMap>(selectors: K): HTMLElementTagNameMap[K] | null;
    querySelector<E extends Element = HTMLElement>(selectors: string): E | null;
    querySelectorAll<K extends keyof HTMLElementTagNameMap>(selectors: K): NodeListOf<HTMLElementTagNameMap[K]>;
    querySelectorAll<E extends Element = HTMLElement>(selectors: string): NodeListOf<E>;
  }
  interface Element {
    closest<K extends keyof HTMLElementTagNameMap>(selector: K): HTMLElementTagNameMap[K] | null;
    closest<E extends Element = HTMLElement>(selectors: string): E | null;
  }
  interface UIEvent {
    readonly target: HTMLElement;
  }
  interface SubmitEvent {
    readonly target: HTMLFormElement;
  }
}
