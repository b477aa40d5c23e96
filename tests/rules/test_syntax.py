import pytest

MENDED = [
    "print(«'¦\"»state = 'out' and more«'¦\"»)",
    "for n in range(2)«¦:»  # count\n    print(n)",
    "def f()«;¦:»\n    return 1\nprint(f())",
    "def main«¦()»:\n    print(1)\nmain()",
    "if True«¦:»\n    print(1)\nelse«¦:»\n    print(2)",
    "print(len('ab')«¦)»\nprint(2)",
    "sizes = [1, 2«¦]»\nprint(sizes)",
    "sizes = {\n    'a': 1,\n«¦}\n»print(sizes)",
    "low, high = 2, 4\nprint((low + high«¦)» / 2)",
    "if len('ab'«¦)» > 1:\n    print(1)",
    "print(max([1, 2«¦]»))",
    "sizes = [1, 2«)¦]»\nprint(sizes)",
    "print(len('ab'))«)¦»",
    'print("hello«¦"»)',
    "print('hello«\"¦'»)",
    "print('it«¦\\»'s here')",
    'print(«“¦"»hello«”¦"»)',
    'print(«¦r»"C:\\Users\\me")',
    "x = 1\n«  ¦»print(x)",
    "def f():\n«¦    »return 1\n\nprint(f())",
    "def f():\n    x = 1\n«   ¦    »return x\nprint(f())",
    "def f():\n    x = 1\n«\t¦    »return x\nprint(f())",
    "for row in [[1], [2]]:\n    size = 0\n    for n in row:\n        size += n\n«      ¦    »print(size)",
    "x = 1\nif x «=¦==» 1:\n    print(x)",
    "x = 1\nif x «=>¦>=» 1:\n    print(x)",
    "x = 1\nif x «&&¦and» x:\n    print(x)",
    "x = 1\nif not x:\n    print(0)\n«else if¦elif» x:\n    print(x)",
    "x = 1\nx«++¦ += 1»\nprint(x)",
    "def f():\n    «retrun¦return» 1\nprint(f())",
    "sizes = {'a': 1«¦,»\n         'b': 2}\nprint(sizes)",
    "print« ¦(»'a', 1«¦)»\nif True: print« ¦(»'b'«,¦, end=\" \")»",
    "try:\n    1 / 0\nexcept ZeroDivisionError«,¦ as» error:\n    print(«0755¦0o755», «10L¦10»)",
    "total = 7\nprint« ¦(»total / 2.0«¦)»",
]
LEFT_ALONE = [
    "total, count = 7, 2\nprint 'each:', total / count",
    "for n in [1, 2]:\nprint(n)\nprint('done')",
    "x = 5\nif x > 9:\n    x = 0\n  print(x)\nprint(1)",
    "print(1 + 2) * 3)",
    "this is not Python at all",
]


@pytest.mark.parametrize("marked", MENDED)
def test_mended(mends, marked):
    mends(marked)


@pytest.mark.parametrize("source", LEFT_ALONE)
def test_left_alone(leaves, source):
    leaves(source)


def test_is_with_a_literal_where_warnings_are_errors(mends):
    mends('word = "x"\nprint(word «is not¦!=» "x", word is None)', PYTHONWARNINGS="error")
