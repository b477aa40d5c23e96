import type { Schemas } from "../api/client";

/** The search repairs this, so it needs no model. */
export const EXAMPLE: Schemas["NewJob"] = {
  bug: "A last page with a single item goes missing.",
  files: [
    {
      path: "paging.py",
      text: `"""Split a list of results into pages."""


def page_count(items, size):
    full, rest = divmod(len(items), size)
    if rest > 1:
        return full + 1
    return full


def page(items, number, size):
    start = (number - 1) * size
    return items[start : start + size]


def pages(items, size):
    last = page_count(items, size)
    return [page(items, n, size) for n in range(1, last + 1)]
`,
    },
  ],
  tests: [
    {
      path: "test_paging.py",
      text: `from paging import page_count, pages


def test_no_items():
    assert page_count([], 3) == 0


def test_full_pages():
    assert pages("abcd", 2) == ["ab", "cd"]


def test_two_left_over():
    assert page_count("abcde", 3) == 2


def test_one_left_over():
    assert pages("abcd", 3) == ["abc", "d"]
`,
    },
  ],
};
