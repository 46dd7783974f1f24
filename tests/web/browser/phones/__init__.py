"""What the tests of small screens share."""

from companion.live.session import Phase
from tests.waiting import eventually

PHONE = (375, 667)

LAYOUT_FAULTS = """() => {
  const faults = [], top = document.querySelector("dialog[open]") ?? document.body;
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
  for (const control of top.querySelectorAll("button, a.button, select, input")) {
    const { width, height, left, right, bottom } = control.getBoundingClientRect();
    const name = control.id || control.textContent;
    if (!width) continue;
    if (Math.min(width, height) < 43.5) faults.push(`${name} is too small to tap`);
    if (left < 0 || right > innerWidth || bottom > innerHeight) faults.push(`${name} is outside`);
  }
  const texts = document.createTreeWalker(top, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    for (const { 0: word, index } of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      const [box, second] = range.getClientRects();
      const holder = texts.currentNode.parentElement.closest("button") ?? top;
      const { right, bottom } = holder.getBoundingClientRect();
      if (second) faults.push(`${word} is broken`);
      if (box && (box.right > right || box.bottom > bottom)) faults.push(`${word} is cut`);
    }
  }
  return faults;
}"""


def faults_of_layout(page):
    return page.evaluate(LAYOUT_FAULTS)


def join(browse, table, seat, script=None, flags=()):
    """A phone at this seat, with its clock measured. `script` runs before the page's own."""
    phone = browse("about:blank", *flags, size=PHONE)
    if script:
        phone.add_init_script(script)
    phone.goto(table.get("/api/phones")["seats"][seat]["url"])
    eventually(lambda: table.state["phones"][seat]["joined"])
    return phone


def start(table):
    table.evening.session.start(countdown_s=0)
    eventually(lambda: table.evening.session.phase is Phase.PLAY)
