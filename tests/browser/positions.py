"""Where things are on a phone's screen."""

from tests.browser.playing import PHONE, PHONE_ON_ITS_SIDE

ALWAYS = [".meter", ".purse", ".table-title button"]

MISPLACED = """(selectors) => {
  const faults = [];
  const page = document.documentElement;
  if (page.scrollHeight > innerHeight || page.scrollWidth > innerWidth) faults.push("the page scrolls");
  for (const box of document.querySelectorAll(".messages, .controls, .felt, .action")) {
    if (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1) {
      faults.push(`${box.className} overflows`);
    }
  }
  for (const selector of selectors) {
    const shown = [...document.querySelectorAll(selector)].filter((part) => part.offsetWidth && part.offsetHeight);
    if (!shown.length) faults.push(`${selector} is not shown`);
    for (const part of shown) {
      const { left, top, right, bottom } = part.getBoundingClientRect();
      if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) faults.push(`${selector} is cut off`);
      const heights = [top + 3, (top + bottom) / 2, bottom - 3];
      const covered = heights.some((y) => !part.contains(document.elementFromPoint((left + right) / 2, y)));
      if (covered) faults.push(`${selector} is covered`);
    }
  }
  return [...new Set(faults)];
}"""


def is_one_screen(page, *selectors):
    """At both sizes nothing scrolls, and each of these is whole, in view and under nothing else."""
    for size in (PHONE_ON_ITS_SIDE, PHONE):
        page.set_viewport_size(size)
        assert (size, page.evaluate(MISPLACED, [*ALWAYS, *selectors])) == (size, [])
