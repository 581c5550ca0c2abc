"""Mouse and keyboard, aimed at text as the browser has laid it out."""

# Where the browser draws the `nth` UTF-16 unit of an element.
BOX_OF_UNIT = """(element, nth) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && nth >= walker.currentNode.length) nth -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, nth);
  range.setEnd(walker.currentNode, nth + 1);
  return range.getBoundingClientRect().toJSON();
}"""
WOULD_ASK_BEFORE_LEAVING = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"


def point(text, piece, across=0.5):
    """A point on the first character of `piece`, from its left edge at 0 to its right at 1."""
    before = text.text_content().partition(piece)[0]
    box = text.evaluate(BOX_OF_UNIT, len(before.encode("utf-16-le")) // 2)
    return box["x"] + across * box["width"], box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def marked(page, text):
    keys = page.locator(".label-list li").evaluate_all("items => items.map(item => item.dataset.key)")
    return ["".join(text.locator(f"mark[data-keys~='{key}']").all_text_contents()) for key in keys]
