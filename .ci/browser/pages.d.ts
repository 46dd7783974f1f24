// What the type check knows of the pages, beyond the standard DOM.

type Tags = HTMLElementTagNameMap & Omit<SVGElementTagNameMap, keyof HTMLElementTagNameMap>;

/** An id that is worked out as the page runs may be anything. One in no template is nothing. */
type ElementById<Id> = Id extends keyof ElementsById
  ? ElementsById[Id]
  : string extends Id
    ? any
    : unknown;

interface ParentNode {
  querySelector<Tag extends keyof Tags>(tag: Tag): Tags[Tag];
  querySelector(selectors: string): HTMLElement;
  querySelectorAll<Tag extends keyof Tags>(tag: Tag): NodeListOf<Tags[Tag]>;
  querySelectorAll(selectors: string): NodeListOf<HTMLElement>;
}

interface HTMLFormControlsCollection {
  [name: string]: any;
}

interface MediaTrackSettings {
  latency?: number;
}
