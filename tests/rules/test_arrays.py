import pytest

TABLE = "import pandas as pd\ndf = pd.DataFrame({'a': [1, 2, 3], 'b': [4, 5, 6]})\n"
MENDED = [
    "import numpy as np\na = np.arange(9)\nprint(a[«a > 2 and a < 5 or a == 8¦((a > 2) & (a < 5)) | (a == 8)»])",
    "import numpy as np\nprint(np.zeros(«3, 4¦(3, 4)»).shape)",
    TABLE + "print(df[(df.a > 1) «and¦&» (df.b < 6)])",
    TABLE + "print(df[«'a', 'b'¦['a', 'b']»].sum())",
    TABLE + "print(df.drop('a', «¦axis=»1))",
]
LEFT_ALONE = [
    TABLE + "print(df.sort_values('a', False))",
    "import numpy as np\na, b = np.arange(3), np.ones(3)\nprint(a == b and len(a) == len(b))",
    "import numpy as np\na, b = np.arange(3), np.ones(3, int)\nprint(a or b)",
    "import numpy as np\na = np.arange(3)\nif a > 0 and a < 2:\n    print(a)",
]


@pytest.mark.parametrize("marked", MENDED)
def test_mended(mends, marked):
    mends(marked)


@pytest.mark.parametrize("source", LEFT_ALONE)
def test_left_alone(leaves, source):
    leaves(source)
